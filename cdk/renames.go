package cdk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
)

const unusedRenames = "Logical IDs were attempted to be renamed, but not found: "

// despiteRenames renders a stack, although RenameLogicalId may name what is added
// only later. CDK checks for that in every render.
func despiteRenames(stack awscdk.Stack, render func()) {
	err := try(render)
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
	render()
}

// postponeRename satisfies CDK's check with a stand-in, and makes it again at the end.
func postponeRename(stack awscdk.Stack, id string) {
	standIn := awscdk.NewCfnCondition(stack, &id, nil)
	renamed := *stack.GetLogicalId(standIn)
	remove(standIn)

	atSynth(stack, func() []string {
		t := render(stack)
		if slices.ContainsFunc([]string{"Resources", "Outputs", "Parameters", "Conditions", "Mappings", "Rules", "Hooks"},
			func(section string) bool { return t.Section(section).Get(renamed) != nil }) {
			return nil
		}
		return []string{fmt.Sprintf("RenameLogicalId names %s, which is not in the stack: correct or remove that call", id)}
	})
}
