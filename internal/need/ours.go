package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// IsOurs reports whether our function serves r. Others have used the names of
// our types too.
func IsOurs(t *template.Template, r *template.Resource) bool {
	if !r.IsCustom() {
		return false
	}
	token := r.Properties.Get(contract.PropServiceToken)
	if token.Get("Fn::ImportValue").String() == contract.TokenExport {
		return true
	}
	isOtherFunction := func(provider *template.Resource) bool {
		return !provider.IsNested() && !strings.Contains(provider.Properties.Get("Description").String(), "ensure-slr")
	}
	hasOurType := r.Type == contract.TypeSingle || r.Type == contract.TypeList
	hasOurProperty := r.Properties.Get(contract.PropService) != nil || r.Properties.Get(contract.PropServices) != nil
	return hasOurType && hasOurProperty && !slices.ContainsFunc(t.References(token), isOtherFunction)
}

// isProviderStack reports whether r nests the provider's template. That may be
// stored anywhere, so it is known by its parameters.
func isProviderStack(r *template.Resource) bool {
	return r.IsNested() && r.Properties.Get("Parameters", "CodeKey") != nil
}
