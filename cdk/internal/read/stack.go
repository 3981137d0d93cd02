// Package read turns the stacks of a CDK app into the stacks that the engine
// plans and checks, and leads back from a logical ID to its construct.
package read

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Stack joins the engine's view of a stack to its constructs. Its Name is its
// construct path.
type Stack struct {
	*stack.Stack
	Construct awscdk.Stack
	Stage     string // the path of its stage, which is empty for the app
	// Rendered is what CDK would write now. The engine's Template is made from it.
	Rendered *template.Template

	// These are set if the stack is nested.
	Parent     *Stack
	idInParent string

	inTreeOrder []awscdk.CfnResource // those that come between this stack and the next
	byID        map[string]awscdk.CfnResource
	added       map[string]bool // the logical IDs that were given to Add
}

// Stacks returns the stacks of an app or stage, with those of the stages in it.
// Parents come first. It renders nothing.
func Stacks(stage constructs.IConstruct) []*Stack {
	var stacks []*Stack
	for _, node := range *stage.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		switch node := node.(type) {
		case awscdk.Stack:
			stacks = append(stacks, newStack(node, stacks))
		case awscdk.CfnResource:
			last := stacks[len(stacks)-1]
			last.inTreeOrder = append(last.inTreeOrder, node)
		}
	}
	return stacks
}

func newStack(c awscdk.Stack, earlier []*Stack) *Stack {
	s := &Stack{
		Stack: &stack.Stack{
			Name: construct.Path(c), Account: accountOf(c), Dialect: stack.GoCDK, Nested: map[string]*stack.Stack{},
		},
		Construct: c,
		Stage:     construct.Path(awscdk.Stage_Of(c)),
		byID:      map[string]awscdk.CfnResource{},
		added:     map[string]bool{},
	}
	switch {
	case *c.Nested():
		s.Parent = find(earlier, c.NestedStackParent())
		s.idInParent = construct.LogicalID(c.NestedStackResource())
		s.Parent.Nested[s.idInParent] = s.Stack
		s.Deployment = s.Parent.Deployment
	case !construct.IsProduct(c):
		s.Deployment = "/" + s.Stage
	}
	return s
}

func accountOf(c awscdk.Stack) string {
	if account := *c.Account(); !construct.IsToken(account) {
		return account
	}
	return ""
}

// find returns the one of the stacks whose construct is c, or nil.
func find(stacks []*Stack, c constructs.IConstruct) *Stack {
	path := construct.Path(c)
	if i := slices.IndexFunc(stacks, func(s *Stack) bool { return s.Name == path }); i >= 0 {
		return stacks[i]
	}
	return nil
}

// ForEngine returns the engine's view of each stack.
func ForEngine(stacks []*Stack) []*stack.Stack {
	views := make([]*stack.Stack, len(stacks))
	for i, s := range stacks {
		views[i] = s.Stack
	}
	return views
}

// Resource returns the construct of a logical ID, or nil if no construct has it.
func (s *Stack) Resource(id string) awscdk.CfnResource {
	if s.byID[id] != nil || s.Rendered.Resource(id) == nil {
		return s.byID[id]
	}
	// To ask every resource for its ID is slow. A template lists resources in the
	// order of the tree, so the one in the same position is asked first.
	position := slices.Index(s.Rendered.Resources, s.Rendered.Resource(id))
	if position < len(s.inTreeOrder) {
		guess := s.inTreeOrder[position]
		if guess.Stack() == s.Construct && s.Construct.Resolve(guess.LogicalId()) == id {
			s.byID[id] = guess
			return guess
		}
	}
	s.byID = render.ResourcesOf(s.Construct)
	return s.byID[id]
}

// Add records a resource that we have added to the stack, and returns its logical ID.
func (s *Stack) Add(r awscdk.CfnResource) string {
	id := construct.LogicalID(r)
	s.byID[id] = r
	s.added[id] = true
	return id
}

// ResourceOrStack returns the construct on which to report about a logical ID.
func (s *Stack) ResourceOrStack(id string) constructs.IConstruct {
	if r := s.Resource(id); r != nil {
		return r
	}
	return s.Construct
}

// Root returns the top-level stack that this one is, or is nested in.
func (s *Stack) Root() *Stack {
	if s.Parent == nil {
		return s
	}
	return s.Parent.Root()
}
