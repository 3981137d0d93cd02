package template

import (
	"slices"
	"strings"
	"testing"
)

const resolveTemplate = `
Parameters:
  Open: {Type: String}
  Env: {Type: String, Default: dev, AllowedValues: [dev, prod]}
  Names: {Type: CommaDelimitedList, Default: "a, b"}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /path}
Mappings:
  Sizes: {dev: {N: 1}, prod: {N: 2}}
  Loop: {a: {b: [!FindInMap [Loop, a, b]]}}
Resources:
  Other: {Type: T}
  R:
    Type: T
    Properties:
      P: `

var resolveCases = map[string]string{
	`true`:                                         "true",
	`[]`:                                           "null",
	`!Ref AWS::NoValue`:                            "null",
	`!Ref Open`:                                    "${Open}",
	`!Ref Env`:                                     "dev|prod",
	`!Ref Names`:                                   "a|b",
	`!Ref Stored`:                                  "${Stored}",
	`!GetAtt Other.Arn`:                            "${Other.Arn}",
	`{"Fn::GetAtt": [Other, Arn]}`:                 "${Other.Arn}",
	`!If [C, a, !If [C, b, c]]`:                    "a|c",
	`!Sub "${Env}-${Env}"`:                         "dev-dev|prod-prod",
	`!Sub ["${A}${Open}", {A: !Ref Env}]`:          "dev${Open}|prod${Open}",
	`!Join [-, [a, !Ref AWS::NoValue, b]]`:         "a-b",
	`!Join [+, !Ref Names]`:                        "a+b",
	`!Join [+, !Ref Open]`:                         "${?}",
	`!Select [1, !Split [/, a/b]]`:                 "b",
	`!Select [5, [a]]`:                             "${?}",
	`!Select [0, !Split [/, !Ref Open]]`:           "${?}",
	`!FindInMap [Sizes, !Ref Env, N]`:              "1|2",
	`!FindInMap [Sizes, !Ref Open, N]`:             "1|2",
	`!FindInMap [Sizes, test, N, DefaultValue: 3]`: "3",
	`!FindInMap [Loop, a, b]`:                      "${?}",
	`!ImportValue x`:                               "${?}",
	`"{{resolve:ssm:x}}"`:                          "${?}",
	`!Transform {Name: AWS::Include}`:              "opaque",
	`!If [C]`:                                      "${?}",
	`!Join ["", [!If [A,a,b], !If [B,a,b], !If [C,a,b], !If [D,a,b], !If [E,a,b], !If [F,a,b], !If [G,a,b]]]`: "${?}",
}

func TestFind(t *testing.T) {
	for value, want := range resolveCases {
		template := read(t, resolveTemplate+value)
		if got := texts(template.Find(template.Resource("R").Properties, "P")); got != want {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}

func TestDependencies(t *testing.T) {
	template := read(t, `
Resources:
  A: {Type: T}
  B: {Type: T}
  C: {Type: T}
  D: {Type: T}
  E: {Type: T}
  R: {Type: T, DependsOn: D, Properties: {P: [!Ref A, !GetAtt B.Arn, !Sub ["${C.Arn} ${E} ${!E}", {E: x}], "${E}"]}}
`)
	var got []string
	for _, r := range template.Dependencies(template.Resource("R")) {
		got = append(got, r.ID)
	}
	if !slices.Equal(got, []string{"A", "B", "C", "D"}) {
		t.Errorf("dependencies = %v", got)
	}
}

func texts(choices []Choice) string {
	var all []string
	for _, c := range choices {
		all = append(all, c.Text+map[Kind]string{Null: "null", Opaque: "opaque"}[c.Kind])
	}
	return strings.Join(all, "|")
}
