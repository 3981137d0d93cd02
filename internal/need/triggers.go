package need

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/table"
)

// The tables say which resources need which roles. They are model-labelled from
// AWS's guides, CloudFormation's schemas and public failure reports. A role that
// a resource names by ARN needs no row.
//
// A row is a resource type, a principal without ".amazonaws.com", and any number
// of these clauses, joined by "and":
//
//	PATH present | absent | several | unknown
//	PATH = VALUE|VALUE
//	PATH != VALUE
//	PATH contains TEXT
//	PATH refers-to TYPE [whose CLAUSE]
//	Globals.SECTION.KEY present
//	not CLAUSE
//
// Where sources disagree on the role, a row gives two principals: FIRST|SECOND.
// The second is then a likely need. So is the first, if the user has seen to the
// second. Where CloudFormation has no type, a row gives Terraform's.
//
// "make lint" checks every type, path and value against cfn-lint's schemas.
//
//go:embed triggers
var triggerTables embed.FS

// trigger says that a resource needs a service's role if a clause holds.
type trigger struct {
	service string
	// alternative is the service whose role other sources name. It is mostly empty.
	alternative string
	cause       Cause
	sure        bool // as in [Case]
	clause      clause
}

var triggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	readTriggers(byType, "required_or_refused", trigger{cause: NeverCreated, sure: true})
	readTriggers(byType, "required_never_created", trigger{cause: NeverCreated})
	readTriggers(byType, "required_first_use_fails", trigger{cause: FirstUseFails})
	readTriggers(byType, "likely", trigger{cause: Probable})
	readTriggers(byType, "automatic", trigger{cause: AWSCreates})
	return byType
})

// managementTriggersByType holds the roles that an organization's management
// account needs for a resource in another account.
var managementTriggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	readTriggers(byType, "management_account", trigger{})
	return byType
})

// trustTriggers are about the services that an AWS::IAM::Role trusts.
var trustTriggers = sync.OnceValue(func() []trigger {
	byType := map[string][]trigger{}
	readTriggers(byType, "trusted_service", trigger{})
	return byType[typeRole]
})

// readTriggers adds the rows of one table to byType. They start as copies of common.
func readTriggers(byType map[string][]trigger, name string, common trigger) {
	const domain = ".amazonaws.com"
	text, err := triggerTables.ReadFile("triggers/" + name + ".tsv")
	if err != nil {
		panic(err)
	}
	for field := range table.Rows(string(text)) {
		service, alternative, disputed := strings.Cut(field[1], "|")
		row := common
		row.service = service + domain
		row.clause = always
		if disputed {
			row.alternative = alternative + domain
		}
		if len(field) > 2 {
			row.clause = parseClause(strings.Fields(field[2]))
		}
		byType[field[0]] = append(byType[field[0]], row)
	}
}

func parseClause(words []string) clause {
	if len(words) == 0 {
		return always
	}
	if i := slices.Index(words, "and"); i >= 0 {
		return both(parseClause(words[:i]), parseClause(words[i+1:]))
	}
	if words[0] == "not" {
		return not(parseClause(words[1:]))
	}

	path, operator, operands := words[0], words[1], words[2:]
	switch operator {
	case "present":
		if keys := strings.Split(path, "."); keys[0] == "Globals" {
			return global(keys[1], keys[2])
		}
		return with(path)
	case "absent":
		return without(path)
	case "several":
		return several(path)
	case "unknown":
		return mayBeAbsent(path)
	case "=":
		return is(path, strings.Split(operands[0], "|")...)
	case "!=":
		return isNot(path, operands[0])
	case "contains":
		return contains(path, operands[0])
	case "refers-to":
		return refersTo(path, operands[0], parseClause(operands[min(2, len(operands)):]))
	}
	panic(fmt.Sprintf("a trigger has the unknown operator %q", operator))
}
