package check

import (
	_ "embed"
	"strings"
	"sync"
)

// actionNeed is a role that a call of some IAM action needs at run time.
type actionNeed struct {
	service       string
	callerCreates bool // AWS creates the role during the call, if the caller may
}

//go:embed actions.tsv
var actionData string

var actionTable = sync.OnceValue(func() map[string][]actionNeed {
	table := map[string][]actionNeed{}
	for line := range strings.Lines(actionData) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		field := strings.Fields(line)
		action := strings.ToLower(field[0])
		table[action] = append(table[action], actionNeed{service: field[1], callerCreates: field[2] == "caller"})
	}
	return table
})

// actionNeeds returns the roles that an action needs. IAM ignores the letter
// case of an action's name. A wildcard names no action, so it needs nothing.
func actionNeeds(action string) []actionNeed {
	return actionTable()[strings.ToLower(action)]
}
