// Package cdk lets any number of CDK stacks declare the same service-linked
// role, in any order, at the same time.
//
// [EnsureServiceLinkedRoles] finds and ensures the roles that stacks need.
// [NewServiceLinkedRole] and [NewServiceLinkedRoles] declare roles by hand, and
// [NewProvider] configures the function behind them. [CheckRoles] and
// [ImportRole] guard against mistakes with any role.
//
// The function is built at synth by the go command, in the app's own module.
// Invalid props fail the synth, all at once and with their construct paths.
package cdk
