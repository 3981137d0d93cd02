package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const conditions = `
Conditions:
  A: !Equals [!Ref P, a]
  B: !Equals [!Ref Q, b]
  Both: !And [!Condition A, !Condition B]
  Either: !Or [!Condition A, !Condition B]
  NotA: !Not [!Condition A]
  Loop: !Not [!Condition Loop]
`

func TestImplies(t *testing.T) {
	template := fromYAML(t, conditions+"Resources: {}")
	assume := func(text string) Assumptions {
		name, negated := strings.CutPrefix(text, "!")
		return template.assume(conditionIs(name, !negated))
	}
	for claim, want := range map[string]bool{
		"A A": true, "Both A": true, "A Either": true, "Both Either": true, "NotA !A": true, "NotA !Both": true, "!Either NotA": true,
		"A B": false, "A Both": false, "Either A": false, "NotA A": false, "!Both !A": false, "A Loop": false,
	} {
		from, to, _ := strings.Cut(claim, " ")
		expect.Equal(t, claim, template.Implies(assume(from), assume(to)), want)
	}
}

func TestWhatSurelyWaits(t *testing.T) {
	template := fromYAML(t, conditions+`
Resources:
  R: {Type: T}
  Direct: {Type: T, DependsOn: R}
  Indirect: {Type: T, Properties: {P: !Ref Direct}}
  InMetadata: {Type: T, Metadata: {P: !Ref R}}
  InBothBranches: {Type: T, Properties: {P: !If [A, !Ref R, !GetAtt R.Arn]}}
  InItsBranch: {Type: T, Condition: Both, Properties: {P: !If [A, !Ref R, a]}}
  InOneBranch: {Type: T, Properties: {P: !If [A, !Ref R, a]}}
`)
	graph, r := template.Graph(), template.Resource("R")
	var first []string
	for _, other := range template.Resources[1:] {
		expect.Equal(t, other.ID+" surely waits", graph.After(r).Has(other), other.ID != "InOneBranch")
		expect.Equal(t, other.ID+" may wait", graph.UpTo(other).Has(r), true)
	}
	for _, head := range graph.First(template.Resources) {
		first = append(first, head.ID)
	}
	expect.Same(t, "first", first, "R", "InOneBranch")
}

func TestPastTheBoundsAValueIsUnknown(t *testing.T) {
	chain := "a"
	for i := range MaxChoices {
		chain = fmt.Sprintf("!If [C%d, b, %s]", i, chain)
	}
	nested := strings.Repeat("!Select [!FindInMap [M, !Ref AWS::Region, i], [", 20) + "a" + strings.Repeat("]]", 20)
	template := fromYAML(t, "Mappings: {M: {a: {i: 0}, b: {i: 0}}}\nResources: {}\nChain: "+chain+"\nNested: "+nested+"\nPlain: a")

	for _, name := range []string{"Chain", "Nested"} {
		expect.Equal(t, name, texts(template.Resolve(template.Section(name))), "opaque")
	}
	expect.Equal(t, "another value", texts(template.Resolve(template.Section("Plain"))), "a")
	for !template.Exhausted() {
		template.Resolve(template.Section("Nested"))
	}
	expect.Equal(t, "any value, in the end", texts(template.Resolve(template.Section("Plain"))), "opaque")
}
