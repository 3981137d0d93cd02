package template

import (
	"regexp"
	"strings"
)

// Text that is known only at deploy time holds placeholders: ${Name} or
// ${Name.Attribute}, as in Fn::Sub. Equal placeholders stand for equal text.
const (
	// Unknown stands for text that cannot be known and has no name.
	Unknown = "${?}"
	// ThisAccount stands for the account that the template is deployed to.
	ThisAccount = "${AWS::AccountId}"
)

var (
	anyPlaceholder = regexp.MustCompile(`\$\{[^}]*\}`)
	accountID      = regexp.MustCompile(`^\d{12}$`)
)

// Placeholder returns the text that stands for the value of a name.
func Placeholder(name string) string { return "${" + name + "}" }

// Known reports whether text has no placeholder.
func Known(text string) bool { return !strings.Contains(text, "${") }

// ReplacePlaceholders returns text with something else in place of each placeholder.
func ReplacePlaceholders(text, with string) string {
	return anyPlaceholder.ReplaceAllLiteralString(text, with)
}

// IsAccountID reports whether text is an account's ID, written out.
func IsAccountID(text string) bool { return accountID.MatchString(text) }

// placeholderName returns the name in text that is wholly one placeholder.
func placeholderName(text string) (string, bool) {
	name, opens := strings.CutPrefix(text, "${")
	name, closes := strings.CutSuffix(name, "}")
	return name, opens && closes && !strings.Contains(name, "}")
}

// Target returns the resource that text is wholly a reference to, if any, and
// the attribute.
func (t *Template) Target(text string) (r *Resource, attribute string) {
	if name, ok := placeholderName(text); ok {
		return t.named(name)
	}
	return nil, ""
}

// named splits ID.Attribute. An ID may have dots of its own, and so may an
// attribute, such as an output of a nested stack.
func (t *Template) named(name string) (r *Resource, attribute string) {
	for _, end := range []int{len(name), strings.LastIndex(name, "."), strings.Index(name, ".")} {
		if r := t.byID[name[:max(end, 0)]]; r != nil {
			return r, strings.TrimPrefix(name[len(r.ID):], ".")
		}
	}
	return nil, ""
}
