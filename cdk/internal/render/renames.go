package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
)

const unusedRenames = "Logical IDs were attempted to be renamed, but not found: "

// despiteRenames renders a stack, although RenameLogicalId may name what is added
// only later. CDK checks for that in every render.
func despiteRenames(stack awscdk.Stack, write func()) {
	err := construct.Try(write)
	if err == nil {
		return
	}
	_, ids, found := strings.Cut(err.Error(), unusedRenames)
	if !found {
		panic(err)
	}
	ids, _, _ = strings.Cut(ids, "\n")
	for id := range strings.SplitSeq(ids, ", ") {
		postponeRename(stack, id)
	}
	write()
}

// postponeRename satisfies CDK's check with a stand-in, and makes it again at the end.
func postponeRename(stack awscdk.Stack, id string) {
	standIn := awscdk.NewCfnCondition(stack, &id, nil)
	renamed := *stack.GetLogicalId(standIn)
	construct.Remove(standIn)

	construct.AddValidation(stack, func() []string {
		t := Template(stack)
		if slices.ContainsFunc([]string{"Resources", "Outputs", "Parameters", "Conditions", "Mappings", "Rules", "Hooks"},
			func(section string) bool { return t.Section(section).Get(renamed) != nil }) {
			return nil
		}
		return []string{fmt.Sprintf("RenameLogicalId names %s, which is not in the stack: correct or remove that call", id)}
	})
}
