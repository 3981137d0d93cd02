package explain

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/table"
)

var (
	// The ways in which a message names an operation or a resource type.
	operationName = lazyRegexp(`when calling the ([\w ]+)` + // the AWS CLI and Python
		`|operation error [\w ]+: (\w+)` + // Go, and so Terraform
		`|AWS::\w+::(\w+)`) // CloudFormation

	// The ways in which a message names a service.
	serviceName = lazyRegexp(`(?:Service: |operation error |AWS::)([\w ]+)[;,:]` + // Java, Go and CloudFormation
		`|([\w.-]+\.amazonaws\.com)` +
		`|Amazon (\w+)` +
		`|([A-Z]\w+) (?:is unable|was unable|[Ss]ervice.[Ll]inked)`)
)

//go:embed operations.tsv
var operationData string

// operationServices returns the principals whose roles the operations in a text need.
func operationServices(text string) []string {
	var services []string
	for _, match := range operationName().FindAllStringSubmatch(text, -1) {
		operation := strings.Join(match[1:], "")           // only one group has matched
		operation = strings.ReplaceAll(operation, " ", "") // a terminal may have cut the name
		for field := range table.Rows(operationData) {
			if strings.Contains(operation, field[0]) {
				services = append(services, field[1]+domain)
				break
			}
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// serviceCache holds the principals of each service that a log has named so far.
type serviceCache map[string][]string

// namedIn returns the principals of the services that a text names.
func (c serviceCache) namedIn(text string) []string {
	var services []string
	for _, match := range serviceName().FindAllStringSubmatch(text, -1) {
		name := strings.Join(match[1:], "") // only one group has matched
		if _, cached := c[name]; !cached {
			c[name] = principalsOf(name)
		}
		services = append(services, c[name]...)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// principalsOf returns all of a service's principals: an error from EKS may be
// about eks, eks-fargate or eks-nodegroup.
func principalsOf(name string) []string {
	principal, ok := role.Expand(name)
	if !ok {
		return nil
	}
	services := []string{principal}
	shortName := strings.TrimSuffix(principal, domain)
	for _, entry := range role.Catalogue() {
		words := strings.FieldsFunc(entry.Service, func(r rune) bool { return r == '.' || r == '-' })
		if entry.InAdvance && slices.Contains(words, shortName) {
			services = append(services, entry.Service)
		}
	}
	return services
}
