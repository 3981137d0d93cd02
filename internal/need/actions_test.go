package need

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/role"
)

func TestActionTableIsWellFormed(t *testing.T) {
	row := regexp.MustCompile(`^[a-z0-9-]+:[A-Z]\w+\t(\S+)\t(caller|nobody)\n$`)
	for line := range strings.Lines(actionData) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		m := row.FindStringSubmatch(line)
		if m == nil {
			t.Errorf("malformed row %q", line)
		} else if entry, named := role.Lookup(m[1]); !named || !entry.InAdvance {
			t.Errorf("%q: the catalogue has no such role that may be made in advance", line)
		}
	}
}

func TestActionNeeds(t *testing.T) {
	for action, want := range map[string][]actionNeed{
		"ec2:CreateFleet":      {{"spot.amazonaws.com", true}},
		"EC2:createfleet":      {{"spot.amazonaws.com", true}},
		"lex:PutBot":           {{"lex.amazonaws.com", false}},
		"ec2:RequestSpotFleet": {{"spot.amazonaws.com", false}, {"spotfleet.amazonaws.com", false}},

		"ec2:Create*":                     nil,
		"ec2:RunInstances":                nil,
		"ecs:RunTask":                     nil,
		"aps:CreateScraper":               nil,
		"resource-explorer-2:CreateIndex": nil,
	} {
		if got := actionNeeds(action); !slices.Equal(got, want) {
			t.Errorf("actionNeeds(%q) = %v, want %v", action, got, want)
		}
	}
}
