package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// The options of the macro.
const (
	optionInclude   = "Include"
	optionExclude   = "Exclude"
	optionAutomatic = "IncludeAutomatic"
)

// MacroOptions reads the Parameters of the macro's entry in Transform.
func MacroOptions(params *template.Node) (stack.Options, error) {
	var o stack.Options
	var errs []error
	if params != nil && params.Kind != template.Mapping && params.Kind != template.Null {
		return o, fmt.Errorf("the Parameters of %s are not a mapping: write them as {%s: [spot.amazonaws.com]}", contract.MacroName, optionInclude)
	}
	for _, f := range params.Entries() {
		var err error
		switch text := strings.TrimSpace(f.Value.Text); f.Key {
		case optionInclude:
			o.Include, err = principals(f)
		case optionExclude:
			o.Provided, err = principals(f)
		case optionAutomatic:
			if o.IncludeAutomatic = strings.EqualFold(text, "true"); !o.IncludeAutomatic && !strings.EqualFold(text, "false") {
				err = fmt.Errorf("%s is neither true nor false: give one of those", f.Key)
			}
		case contract.PropPropagation:
			seconds, bad := strconv.ParseUint(text, 10, 16)
			if o.Propagation = new(time.Duration(seconds) * time.Second); bad != nil || *o.Propagation > contract.MaxPropagation {
				err = fmt.Errorf("%s is not valid: give a whole number from 0 to %.0f", f.Key, contract.MaxPropagation.Seconds())
			}
		default:
			nearest, _ := role.Nearest(f.Key, []string{optionInclude, optionExclude, optionAutomatic, contract.PropPropagation})
			err = fmt.Errorf("there is no option %s: did you mean %s?", role.Quote(f.Key), nearest)
		}
		errs = append(errs, err)
	}
	for _, service := range o.Include {
		if slices.Contains(o.Provided, service) {
			errs = append(errs, fmt.Errorf("%s is in both %s and %s: remove it from one", service, optionInclude, optionExclude))
		}
	}
	return o, errors.Join(errs...)
}

// principals reads a list, or text with commas, as a String parameter gives it.
func principals(option template.Field) ([]string, error) {
	var services []string
	for _, item := range option.Value.Elements() {
		if item.Kind != template.Scalar {
			return nil, fmt.Errorf("%s is not a list of principals: write it as [spot.amazonaws.com]", option.Key)
		}
		services = append(services, strings.Split(item.Text, ",")...)
	}
	services, err := contract.CleanServices(services)
	if err != nil {
		return nil, fmt.Errorf("%s has more than %d principals: remove some", option.Key, contract.MaxServices)
	}
	for _, service := range services {
		if _, mistaken := role.NearMiss(service); mistaken || role.ValidateService(service) != nil || !strings.Contains(service, ".") {
			return nil, fmt.Errorf("%s in %s is not a service principal: %s", role.Quote(service), option.Key, role.Hint(service))
		}
	}
	return services, nil
}

// line is the macro's entry in a template's Transform section.
type line struct {
	*template.Node
	template *template.Template
	last     bool
}

func macroLine(t *template.Template) (line, bool) {
	entries := t.Section("Transform").Elements()
	i := slices.IndexFunc(entries, func(n *template.Node) bool {
		return n.Text == contract.MacroName || n.Get("Name").String() == contract.MacroName
	})
	if i < 0 {
		return line{}, false
	}
	return line{entries[i], t, i == len(entries)-1}, true
}

// LineOptions returns the options that a template gives the macro, and whether
// it names the macro at all.
func LineOptions(t *template.Template) (stack.Options, bool) {
	line, ok := macroLine(t)
	if !ok {
		return stack.Options{}, false
	}
	options, _ := line.options() // bad-property reports the error.
	return options, true
}

// options takes each parameter that an option refers to at its default, and
// leaves out what cannot be known.
func (l line) options() (stack.Options, error) {
	return MacroOptions(firstChoice(l.template, l.Get("Parameters")))
}

// firstChoice returns the first thing that n may be, without its unknown parts,
// or nil if it is unknown itself.
func firstChoice(t *template.Template, n *template.Node) *template.Node {
	c := t.Resolve(n)[0]
	if c.Kind == template.Opaque || !template.Known(c.Text) {
		return nil
	}
	known := &template.Node{Kind: c.Kind, Text: c.Text}
	for _, item := range c.Items {
		if item = firstChoice(t, item); item != nil && item.Kind != template.Null {
			known.Items = append(known.Items, item)
		}
	}
	for _, f := range c.Fields {
		if f.Value = firstChoice(t, f.Value); f.Value != nil {
			known.Fields = append(known.Fields, f)
		}
	}
	return known
}
