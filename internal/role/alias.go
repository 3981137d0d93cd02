package role

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/table"
)

//go:embed aliases.tsv
var aliasData string

// aliases maps everyday names, without their hyphens, to principals.
var aliases = sync.OnceValue(func() map[string]string {
	principals := map[string]string{}
	for field := range table.Rows(aliasData) {
		principals[squeeze(field[0])] = field[1]
	}
	return principals
})

// Expand returns the principal that a name stands for, in any letter case and
// with or without its domain. An everyday name counts too, so "elb" is
// elasticloadbalancing.amazonaws.com, and so does the service's name in its
// role, so "apigateway" is ops.apigateway.amazonaws.com.
func Expand(name string) (string, bool) {
	short := stem(name)
	if Seen(short + "." + domain) {
		return short + "." + domain, true
	}
	if service, ok := aliases()[squeeze(short)]; ok {
		return service, true
	}
	found := slices.DeleteFunc(Catalogue(), func(e Entry) bool {
		return product(e.Name) != product(short) || !strings.HasSuffix(e.Service, domain)
	})
	if len(found) != 1 {
		return "", false
	}
	return found[0].Service, true
}

// Search returns the entries whose principal, role name or everyday name holds
// text. Letter case, hyphens and spaces do not count.
func Search(text string) []Entry {
	text = squeeze(text)
	aliased := map[string]bool{}
	for alias, service := range aliases() {
		aliased[service] = aliased[service] || strings.Contains(alias, text)
	}
	return slices.DeleteFunc(Catalogue(), func(e Entry) bool {
		return !aliased[e.Service] && !strings.Contains(squeeze(e.Service+"/"+e.Name), text)
	})
}

// product reduces a role's name or a principal's stem to what people call the
// service: AWSServiceRoleForAmazonOpenSearchService gives "opensearch".
func product(name string) string {
	name = squeeze(strings.TrimPrefix(name, NamePrefix))
	name = strings.TrimPrefix(strings.TrimPrefix(name, "amazon"), "aws")
	return strings.TrimSuffix(name, "service")
}

// squeeze lowers the case of a name, and drops its hyphens and spaces.
func squeeze(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "-", ""), " ", "")
}
