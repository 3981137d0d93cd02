// Package contract says what the provider and the templates that use it agree
// on: resource types, properties, time budgets, and the export and macro names.
package contract

import (
	"fmt"
	"strings"
)

// The custom resource types.
const (
	TypeSingle = "Custom::ServiceLinkedRole"
	TypeList   = "Custom::ServiceLinkedRoles"
)

// The properties of the custom resources.
const (
	PropService         = "AWSServiceName"
	PropServices        = "AWSServiceNames"
	PropSuffix          = "CustomSuffix"
	PropDescription     = "Description"
	PropPropagation     = "PropagationSeconds"
	PropDeleteOnRemoval = "DeleteOnRemoval"
	PropServiceToken    = "ServiceToken"
	PropServiceTimeout  = "ServiceTimeout"
)

// The attributes of a [TypeSingle].
const (
	AttrArn            = "Arn"
	AttrName           = "RoleName"
	AttrID             = "RoleId"
	AttrPath           = "Path"
	AttrArnWithoutPath = "ArnWithoutPath"
)

// MaxServices is the most principals that a [TypeList] takes.
const MaxServices = 300

// CleanServices trims a list of principals and drops blanks and repeats.
func CleanServices(services []string) ([]string, error) {
	var clean []string
	seen := map[string]bool{"": true}
	for _, service := range services {
		if service = strings.TrimSpace(service); !seen[service] {
			seen[service] = true
			clean = append(clean, service)
		}
	}
	if len(clean) > MaxServices {
		return nil, fmt.Errorf("%s has %d principals and takes at most %d: split them over two resources",
			PropServices, len(clean), MaxServices)
	}
	return clean, nil
}
