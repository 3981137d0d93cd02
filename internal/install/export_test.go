package install

// RegionsOf lets a test compare the list of regions with the SDK's.
var RegionsOf = regionsOf
