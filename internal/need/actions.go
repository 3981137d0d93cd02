package need

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/table"
)

// actionNeed is a role that a call of some IAM action needs at run time.
type actionNeed struct {
	service       string
	callerCreates bool // AWS creates the role during the call, if the caller may
}

//go:embed actions.tsv
var actionData string

var actionTable = sync.OnceValue(func() map[string][]actionNeed {
	byAction := map[string][]actionNeed{}
	for field := range table.Rows(actionData) {
		action := strings.ToLower(field[0])
		byAction[action] = append(byAction[action], actionNeed{service: field[1], callerCreates: field[2] == "caller"})
	}
	return byAction
})

// actionNeeds returns the roles that an action needs. IAM ignores the letter
// case of an action's name. A wildcard names no action, so it needs nothing.
func actionNeeds(action string) []actionNeed {
	return actionTable()[strings.ToLower(action)]
}
