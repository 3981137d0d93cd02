package template

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const clean = `Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties:
      Name: !Sub "a/😀-${Queue.Arn}"
`

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var sameAsClean = map[string]string{
	"clean":            clean,
	"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
	"UTF-16LE":         utf16(unicode.LittleEndian, clean),
	"UTF-16BE":         utf16(unicode.BigEndian, clean),
	"Latin-1 comment":  clean + "# caf\xe9\n",
	"empty document":   clean + "---\n",
	"unknown tag":      clean + "      Code: !Rain::Embed file.py\n",
	"anchor and merge": "Metadata: {a: &a {Name: !Sub 'a/😀-${Queue.Arn}'}, b: &b {Type: Wrong, Properties: *a}}\nResources: {Topic: {<<: *b, Type: AWS::SNS::Topic}}",
	"JSON":             "{\"Resources\": {\n\t\"Topic\":\t{\"Type\": \"AWS::SNS::Topic\",\n\t\t\"Properties\": {\"Name\": {\"Fn::Sub\": \"a\\/\\ud83d\\ude00-${Queue.Arn}\"}}}}}",
	"loop":             "Resources: {'Fn::ForEach::L': [X, [To-pic], {\n'&{X}': {Type: AWS::SNS::Topic, Properties: {Name: !Sub 'a/😀-${Queue.Arn}'}}}]}",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, source := range sameAsClean {
		t.Run(name, func(t *testing.T) {
			template := read(t, source)
			r := template.Resource("Topic")
			if got := texts(template.Find(r.Properties, "Name")); r.Type != "AWS::SNS::Topic" || r.Line != 2 || got != "a/😀-${Queue.Arn}" {
				t.Errorf("read %+v with the name %q", r, got)
			}
		})
	}
}

func bomb(first, next string) string {
	source := "Resources: {}\n" + first + "\n"
	for i := range 30 {
		source += fmt.Sprintf(next+"\n", i+1, i)
	}
	return source
}

func TestRefusals(t *testing.T) {
	loops := "{}"
	for i := range 12 {
		loops = fmt.Sprintf("{'Fn::ForEach::L%d': [X%[1]d, [a, b, c, d, e, f, g, h], %s]}", i, loops)
	}
	for name, tc := range map[string]struct {
		source, cause string
		notTemplate   bool
	}{
		"bad indentation":   {clean + "   Oops: 1\n", "line 6: did not find expected key", false},
		"tab":               {"Resources:\n\tA: 1\n", "line 2: found character that cannot start any token: indent with spaces", false},
		"unclosed quote":    {clean + "  A: \"\n" + strings.Repeat("  more\n", 50_000), "line 6: found unexpected end of stream", false},
		"no-break space":    {"Description:\u00a0x\n" + clean, "replace the no-break spaces", false},
		"Markdown fence":    {"```yaml\n" + clean + "```\n", "remove the Markdown fence", true},
		"trailing comma":    {"{\"Resources\": {},\n}", "remove the trailing comma", false},
		"JSON comment":      {"{\"Resources\": {}\n// none\n}", "remove the comment", false},
		"leading comment":   {"// saved\n{\n\"Resources\": {}}", "remove the comment", true},
		"control character": {clean + "\x01", "line 6: control characters", false},
		"missing comma":     {"{\n\"Resources\": {\n\"A\": {}\n\"B\": {}}}", "line 4: invalid character", false},
		"no Type":           {"Resources:\n  A:\n  Type: X\n", `line 2: resource "A" has no Type`, false},
		"empty Resources":   {"AWSTemplateFormatVersion: 2010-09-09\nResources:\n", "line 2: Resources must map", false},
		"repeated key":      {clean + "  Topic: {Type: X}\n", `line 6: the key "Topic" appears twice`, false},
		"repeated JSON key": {"{\"Resources\": {},\n\"Resources\": {}}", "line 2: the key", false},
		"two documents":     {clean + "---\n" + clean, "line 6: a second YAML document", false},
		"bad loop":          {"Resources:\n  Fn::ForEach::L: [X]\n", "line 2: Fn::ForEach takes", false},
		"too large":         {clean + "#" + strings.Repeat("x", maxSize), "over the limit of 10 MB", false},
		"deep JSON":         {`{"Resources": ` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}", "nested more than 200", false},
		"deep YAML":         {"Resources: " + strings.Repeat("[", 100_000), "depth", false},
		"deep aliases":      {bomb("a0: &a0 x", "a%d: &a%[1]d [[[[[[[[[[*a%d]]]]]]]]]]"), "nested more than 200", false},
		"exploding aliases": {bomb("a0: &a0 x", "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]"), "over 4 MB", false},
		"exploding loops":   {"Resources: " + loops, "over 4 MB", false},
		"circular alias":    {"Resources: &a [*a]", "inside its own anchor", false},
		"empty":             {"", "no Resources", true},
		"other JSON":        {`{"version": "1"}`, "no Resources", true},
		"an appspec":        {"version: 0.0\nResources:\n  - TargetService: {}\n", "no Resources", true},
		"Markdown":          {"# Title\n\nSee: this: example\n\n```yaml\n" + clean + "```\n", "line 3", true},
		"binary":            {"\x7fELF\x00\x01", "line 1", true},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(strings.NewReader(tc.source))
			if err == nil || !strings.Contains(err.Error(), tc.cause) || errors.Is(err, ErrNotTemplate) != tc.notTemplate {
				t.Errorf("error %v, want %q (not a template: %t)", err, tc.cause, tc.notTemplate)
			}
		})
	}
}

func TestSourcesOfTemplateEngines(t *testing.T) {
	const userData = clean + "      UserData: !Sub |\n        ## template: jinja\n\n        {% if v1.region %}\n        {{ v1.region }}: x\n        {% endif %}\n"
	const document = clean + "      Steps:\n        - echo {{ message }}\n        - '{{ a }}'\n        - {Run: \"{{ b }}\"} # {{ c }}\n"
	const reference = clean + "      Key: {{resolve:ssm:key:1}}\n      Other: '{{resolve:ssm:other}}'\n"
	const oops = "   Oops: 1\n"
	for name, tc := range map[string]struct{ source, want string }{
		"a loop":               {"Resources:\n{% for n in names %}\n  B{{ n }}: {Type: T}\n{% endfor %}\n", "templated at 2"},
		"a value":              {clean + "      Key: {{ x }}\n", "templated at 6"},
		"a tag's value":        {clean + "      Key: !Ref {{ x }}\n", "templated at 6"},
		"the start of a value": {clean + "      Key: {{ x | lower }}-logs\n", "templated at 6"},
		"an item":              {clean + "      Key:\n        - {{ .Values.x }}\n", "templated at 7"},
		"an item in brackets":  {clean + "      Key: [a, {{ x }}]\n", "templated at 6"},
		"a logical ID":         {clean + "  B{{ n }}: {Type: T}\n", "templated at 6"},
		"a Go action":          {clean + "  {{- if .Queue }}\n  Queue: {Type: T}\n  {{- end }}\n", "templated at 6"},
		"a leading comment":    {"{# generated #}\n" + clean, "templated at 1"},
		"a leading macro":      {"{% macro tag() %}\n- Key: a\n{% endmacro %}\n" + clean, "templated at 1"},
		"after user data":      {userData + "{% if queue %}\n", "templated at 12"},
		"JSON":                 {"{\"Resources\": {\n\"A\": {\"Type\": {{ type }}}}}", "templated at 2"},
		"JSON with a loop":     {"{\"Resources\": { {% for n in names %} {% endfor %} }}", "templated at 1"},
		"Jinja in user data":   {userData, "read"},
		"an SSM document":      {document, "read"},
		"dynamic references":   {reference, "read"},
		"broken, with Jinja":   {userData + oops, "broken at 12"},
		"broken, with SSM":     {document + oops, "broken at 10"},
		"broken, with resolve": {reference + oops, "broken at 8"},
		"JSON's doubled brace": {"{\"Resources\": {{\"A\": \"{{ x }}\"}}}", "broken at 1"},
		"a Helm chart":         {"{{- if .Values.on }}\nkind: Pod\nresources: {}\n{{- end }}\n", "not a template"},
		"an Ansible playbook":  {"- hosts: {{ hosts }}\n", "not a template"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(strings.NewReader(tc.source))
			got := "read"
			if _, line, ok := strings.Cut(fmt.Sprint(err), "see line "); ok && errors.Is(err, ErrTemplated) {
				got = "templated at " + strings.Split(line, ")")[0]
			} else if errors.Is(err, ErrNotTemplate) {
				got = "not a template"
			} else if e, ok := errors.AsType[*Error](err); ok {
				got = fmt.Sprint("broken at ", e.Line)
			}
			expect.Equal(t, fmt.Sprint(err), got, tc.want)
		})
	}
}

func TestBadIndentationIsFoundFarFromTheTop(t *testing.T) {
	others := strings.Repeat("  Other: {Type: T}\n", 1000)
	_, err := Read(strings.NewReader(clean + others + "   Oops: 1\n" + others))
	expect.Error(t, err, "line 1006: did not find expected key (on this line or just above)")
}

func TestOffsetsAndBareValues(t *testing.T) {
	for _, source := range []string{
		"# é\u2028\r\né😀: 1.0\rKey: [é, true, '7', !Ref 8, null]\n",
		"{\"é😀\": 1.0,\r\n\t\"Key\": [\"\\u00e9\", true, \"7\", {\"Ref\": \"8\"}, null]}",
	} {
		root, err := Parse([]byte(source))
		expect.NoError(t, err)
		expect.Equal(t, "tree", string(root.appendJSON(nil)), `{"é😀":1.0,"Key":["é",true,"7",{"Ref":"8"},null]}`)
		key := root.Fields[1]
		expect.Equal(t, "the key", strings.TrimLeft(source[key.Offset:], `"`)[:3], "Key")
		expect.Equal(t, "the list", key.Value.Offset, strings.Index(source, "["))
		expect.Equal(t, "an item", key.Value.Items[1].Offset, strings.Index(source, "true"))
	}
}

func TestSalvage(t *testing.T) {
	deep := strings.Repeat("[", 500) + strings.Repeat("]", 500)
	for _, part := range []string{
		`"B": {}`, `"B": null`, `"B": [1]`, `"B": {"Type": 7, "Type": 8}`, `"B": {"Type": ""}`, `"Fn::ForEach::B": ["X"]`,
		`"B": {"Type": "T", "Properties": ` + deep + `}`,
	} {
		template, written := Salvage([]byte(`{"Resources": {` + part + `, "A": {"Type": "T"}}}`))
		if template == nil || template.Resource("A") == nil || len(written.Get("Resources").Fields) != 2 {
			t.Errorf("A is lost beside %.40s", part)
		}
	}
	for _, source := range []string{"", "{", "null", "7", "{}", `{"Resources": []}`} {
		if template, _ := Salvage([]byte(source)); template != nil {
			t.Errorf("%q gave a template", source)
		}
	}
}

func TestLoops(t *testing.T) {
	template := read(t, `
Parameters:
  Names: {Type: CommaDelimitedList, Default: "A, B"}
  Open: {Type: CommaDelimitedList}
Resources:
  Fn::ForEach::Outer:
    - Name
    - !Ref Names
    - Fn::ForEach::Inner:
        - Size
        - [1, 2]
        - Topic${Name}${Size}: {Type: T, Properties: {Name: !Ref Name, Size: !Sub "x${Size}"}}
  Fn::ForEach::Open: [Item, !Ref Open, {"Queue${Item}": {Type: T, Properties: {Name: !Ref Item}}}]
  Fn::Transform: {Name: AWS::Include}
`)
	var got []string
	for _, r := range template.Resources {
		got = append(got, r.ID+"="+texts(template.Find(r.Properties, "Name"))+r.Properties.Get("Size", "Fn::Sub").String())
	}
	if want := []string{"TopicA1=Ax1", "TopicA2=Ax2", "TopicB1=Bx1", "TopicB2=Bx2", "Queue${Open}=${Open}"}; !slices.Equal(got, want) {
		t.Errorf("resources = %q, want %q", got, want)
	}
	if !slices.Equal(template.Hidden, []int{14}) {
		t.Errorf("hidden lines = %v", template.Hidden)
	}
}

func FuzzRead(f *testing.F) {
	for _, source := range sameAsClean {
		f.Add(source)
	}
	for value := range resolveCases {
		f.Add(resolveTemplate + value)
	}
	f.Fuzz(func(t *testing.T, source string) {
		template, err := Read(strings.NewReader(source))
		if err != nil {
			return
		}
		for _, r := range template.Resources {
			template.Dependencies(r)
			for _, field := range r.Properties.Entries() {
				for _, c := range template.Find(r.Properties, field.Key) {
					if name, _ := c.function(); name != "" || c.Kind == List {
						t.Errorf("%s.%s is not resolved: %+v", r.ID, field.Key, c.Node)
					}
				}
			}
		}
	})
}

func read(t *testing.T, source string) *Template {
	t.Helper()
	template, err := Read(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return template
}
