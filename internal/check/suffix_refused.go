package check

import (
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

var suffixRefused = Rule{
	Name:    ruleSuffixRefused,
	Summary: "The service's role takes no custom suffix",
	Help:    "Only a few services allow more than one role in an account. Remove the suffix, and share the one role.",
	check: func(s *subject, _ []Need) (found []Finding) {
		remedy := advice{
			template:  "Remove " + contract.PropSuffix + ". With " + contract.TypeSingle + ", any number of stacks can share the role.",
			terraform: `Remove custom_suffix, and create the role with "slr ensure".`,
		}
		for _, d := range s.declarations().all {
			// A suffix that is all placeholders may turn out empty.
			if entry, _ := role.Lookup(d.spec.Service); entry.Suffix == role.SuffixRefused && d.certain && placeholders.ReplaceAllString(d.spec.Suffix, "") != "" {
				found = append(found, s.finding(d.resource, d.line, remedy, `This role takes no suffix: AWS says "Custom suffix is not allowed for %s".`, d.spec.Service))
			}
		}
		return found
	},
}
