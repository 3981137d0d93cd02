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
//	PATH present | absent | several
//	PATH = VALUE|VALUE
//	PATH != VALUE
//	PATH contains TEXT
//	PATH refers-to TYPE [whose CLAUSE]
//	Globals.SECTION.KEY present
//	not CLAUSE
//
// "make lint" checks every type, path and value against cfn-lint's schemas.
//
//go:embed triggers
var triggerTables embed.FS

// causeOfTable gives the cause that all the rows of each table have, strongest first.
var causeOfTable = []struct {
	name  string
	cause Cause
}{
	{"required_never_created", NeverCreated},
	{"required_first_use_fails", FirstUseFails},
	{"likely", Probable},
	{"automatic", AWSCreates},
}

// trigger says that a resource needs a service's role if a clause holds.
type trigger struct {
	service string
	cause   Cause
	clause  clause
}

var triggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	for _, file := range causeOfTable {
		text, err := triggerTables.ReadFile("triggers/" + file.name + ".tsv")
		if err != nil {
			panic(err)
		}
		for field := range table.Rows(string(text)) {
			row := trigger{service: field[1] + ".amazonaws.com", cause: file.cause, clause: always}
			if len(field) > 2 {
				row.clause = parseClause(strings.Fields(field[2]))
			}
			byType[field[0]] = append(byType[field[0]], row)
		}
	}
	return byType
})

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
