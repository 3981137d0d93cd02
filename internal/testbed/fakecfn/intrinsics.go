package fakecfn

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var variable = regexp.MustCompile(`\$\{[^!}][^}]*\}`)

// eval resolves every function in a value. AWS::NoValue gives nil.
func (t *template) eval(value any) any {
	switch value := value.(type) {
	case []any:
		items := []any{}
		for _, item := range value {
			if item = t.eval(item); item != nil {
				items = append(items, item)
			}
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for key, field := range value {
			if len(value) == 1 && (key == "Ref" || key == "Condition" || strings.HasPrefix(key, "Fn::")) {
				return t.call(key, field)
			}
			if field = t.eval(field); field != nil {
				fields[key] = field
			}
		}
		return fields
	}
	return value
}

func (t *template) call(name string, argument any) any {
	if name == "Fn::If" {
		return t.eval(t.branch(list(argument)))
	}

	args := list(t.eval(argument))
	switch name {
	case "Ref", "Fn::GetAtt":
		return t.lookUp(strings.Join(texts(args), "."))
	case "Condition":
		return t.holds(text(args[0]))
	case "Fn::Equals":
		return reflect.DeepEqual(args[0], args[1])
	case "Fn::EachMemberEquals":
		return !slices.ContainsFunc(list(args[0]), func(member any) bool { return member != args[1] })
	case "Fn::Not":
		return args[0] == false
	case "Fn::And":
		return !slices.Contains(args, false)
	case "Fn::Or":
		return slices.Contains(args, true)
	case "Fn::Join":
		return strings.Join(texts(list(args[1])), text(args[0]))
	case "Fn::Split":
		return anyList(strings.Split(text(args[1]), text(args[0])))
	case "Fn::Select":
		if i, _ := strconv.Atoi(text(args[0])); i < len(list(args[1])) {
			return list(args[1])[i]
		}
	case "Fn::FindInMap":
		if value, ok := t.Mappings[text(args[0])][text(args[1])][text(args[2])]; ok {
			return value
		}
		if value, ok := object(args[len(args)-1])["DefaultValue"]; ok {
			return value
		}
	case "Fn::Sub":
		return variable.ReplaceAllStringFunc(text(args[0]), func(match string) string {
			name := match[2 : len(match)-1]
			if value, ok := object(args[len(args)-1])[name]; ok {
				return text(value)
			}
			return text(t.lookUp(name))
		})
	case "Fn::ImportValue":
		t.cloud.mu.Lock()
		defer t.cloud.mu.Unlock()
		if value, ok := t.cloud.exports[text(args[0])]; ok {
			t.imports = append(t.imports, text(args[0]))
			return value
		}
	case "Fn::GetAZs":
		return anyList([]string{t.cloud.Region + "a", t.cloud.Region + "b", t.cloud.Region + "c"})
	case "Fn::Base64":
		return args[0]
	}
	t.fail("cannot resolve %s of %v", name, args)
	return ""
}

// lookUp resolves Name or Name.Attribute.
func (t *template) lookUp(name string) any {
	if value, ok := t.values[name]; ok {
		return value
	}
	id, attribute, _ := strings.Cut(name, ".")
	r, ok := t.deployed[id]
	if !ok {
		t.fail("unresolved resource dependency %s", id)
		return ""
	}
	if attribute == "" {
		return r.PhysicalID
	}
	if value, ok := r.Attributes[attribute]; ok {
		return value
	}
	if r.isCustom() || r.Type == typeNative {
		t.fail("vendor response doesn't contain %s attribute", attribute)
	}
	return name
}

// branch returns the value that the arguments of an Fn::If choose.
func (t *template) branch(args []any) any {
	if t.holds(text(args[0])) {
		return args[1]
	}
	return args[2]
}

func (t *template) holds(condition string) bool {
	if condition == "" {
		return true
	}
	if t.Conditions[condition] == nil {
		t.fail("template format error: Unresolved dependencies [%s]", condition)
	}
	return t.eval(t.Conditions[condition]) == true
}

func text(value any) string {
	s, _ := value.(string)
	return s
}

func object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

// list takes a lone value as a list of one.
func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func texts(values []any) []string {
	var all []string
	for _, value := range values {
		all = append(all, text(value))
	}
	return all
}

func anyList(values []string) []any {
	var all []any
	for _, value := range values {
		all = append(all, value)
	}
	return all
}

func marshal(value any) []byte {
	data, _ := json.Marshal(value) // JSON's own values always encode.
	return data
}
