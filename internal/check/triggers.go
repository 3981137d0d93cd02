package check

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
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

// trigger says that a resource needs a service's role.
type trigger struct {
	service string
	cause   cause
	when    condition
}

var triggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	for _, table := range []struct {
		name  string
		cause cause
	}{
		{"required_never_created", neverCreated},
		{"required_first_use_fails", firstUseFails},
		{"likely", probable},
		{"automatic", awsCreates},
	} {
		text, err := triggerTables.ReadFile("triggers/" + table.name + ".txt")
		if err != nil {
			panic(err)
		}
		for line := range strings.Lines(string(text)) {
			if row := strings.Fields(line); len(row) > 0 && row[0] != "#" {
				byType[row[0]] = append(byType[row[0]], trigger{row[1] + ".amazonaws.com", table.cause, parseCondition(row[2:])})
			}
		}
	}
	return byType
})

func parseCondition(words []string) condition {
	if len(words) == 0 {
		return always
	}
	if i := slices.Index(words, "and"); i >= 0 {
		return both(parseCondition(words[:i]), parseCondition(words[i+1:]))
	}
	if words[0] == "not" {
		return never(parseCondition(words[1:]))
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
		return refersTo(path, operands[0], parseCondition(operands[min(2, len(operands)):]))
	}
	panic(fmt.Sprintf("a trigger has the unknown operator %q", operator))
}
