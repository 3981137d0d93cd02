package need_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestExtendForgetsAllThatAnEditChanges(t *testing.T) {
	const (
		before = `Resources:
  First: {Type: AWS::CloudFormation::Stack}
  Second: {Type: AWS::CloudFormation::Stack, DependsOn: First}
  Cluster: {Type: AWS::ECS::Cluster, DependsOn: Second}
`
		after = before + "  Roles: {Type: Custom::ServiceLinkedRoles, Properties: {AWSServiceNames: [ecs.amazonaws.com]}}\n"
	)
	read := func(text string) *template.Template {
		parsed, err := template.Read(strings.NewReader(text))
		expect.NoError(t, err)
		return parsed
	}
	isOrdered := func(s *need.Stack) bool { return s.Needs()[0].Uses[0].Ordered }

	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		stacks := []*stack.Stack{{Template: read(before), Nested: map[string]*stack.Stack{}}}
		for range 7 {
			s := &stack.Stack{Template: read(before), Nested: map[string]*stack.Stack{}}
			other := stacks[random.IntN(len(stacks))]
			if id := []string{"First", "Second", ""}[random.IntN(3)]; id != "" {
				other.Nested[id] = s
			} else {
				s.After = append(s.After, other)
			}
			stacks = append(stacks, s)
		}

		original := need.Find(stacks...)
		places := original.Places
		edited := map[*stack.Place]*template.Template{}
		extended := original.Forecast()
		for step := range 4 {
			for _, i := range random.Perm(len(places))[:3] {
				expect.Equal(t, fmt.Sprint("seed ", seed, ", step ", step), isOrdered(extended.Of(places[i])), isOrdered(original.With(edited).Of(places[i])))
				expect.Equal(t, "in the original", isOrdered(original.Of(places[i])), false)
			}
			place := places[random.IntN(len(places))]
			edited[place] = read(after)
			extended.Extend(place, edited[place])
		}
	}
}
