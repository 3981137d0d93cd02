package fakecfn

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
)

// start checks a CreateStack or an UpdateStack, and runs it in the background.
//
//nolint:staticcheck,revive // These are AWS's own texts.
func (s *Stack) start(form url.Values, previous *template) (result, error) {
	// A parameter that is left out goes back to its default.
	parameters := map[string]string{}
	for i := 1; form.Has(member(i, "ParameterKey")); i++ {
		key := form.Get(member(i, "ParameterKey"))
		parameters[key] = form.Get(member(i, "ParameterValue"))
		if form.Get(member(i, "UsePreviousValue")) == "true" {
			value, had := previous.given[key]
			if !had {
				return result{}, errors.New("Cannot specify usePreviousValue as true for a parameter key not in the previous template")
			}
			parameters[key] = value
		}
	}

	t, err := s.load([]byte(form.Get("TemplateBody")), parameters)
	switch {
	case err != nil:
		return result{}, err
	case strings.Contains(t.source, typeRole) && form.Get("Capabilities.member.1") != "CAPABILITY_IAM":
		return result{}, errors.New("Requires capabilities : [CAPABILITY_IAM]")
	case t.source == previous.source && maps.Equal(t.given, previous.given):
		return result{}, errors.New("No updates are to be performed.")
	}
	s.begin(t)
	go func() { _ = s.apply(t) }() // Its events tell of a failure.
	return result{StackID: s.id}, nil
}

func member(i int, field string) string { return fmt.Sprintf("Parameters.member.%d.%s", i, field) }
