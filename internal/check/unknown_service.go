package check

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var unknownService = Rule{
	Name:    ruleUnknownService,
	Summary: "A declared principal is a mistake for a real one",
	Help: "IAM knows a service only by its exact principal, which is the same in every partition. " +
		`Take the suggestion, or look the principal up with "slr list".`,
	check: func(s *subject, _ []Need) (found []Finding) {
		const says = `AWS says "Cannot find Service Linked Role template".`
		suggestions := map[string]string{} // Finding one is slow.
		for _, d := range s.declarations().all {
			service := d.spec.Service
			if stem, ok := strings.CutSuffix(service, ".${AWS::URLSuffix}"); ok {
				found = append(found, s.finding(d.resource, d.line, advice{template: "Use " + stem + ".amazonaws.com."},
					"A principal does not follow AWS::URLSuffix, so this one is wrong in China and some other partitions. There, %s", says))
			}
			if _, seen := suggestions[service]; !seen && template.Known(service) && len(suggestions) < 2*contract.MaxServices {
				suggestions[service], _ = role.NearMiss(service)
			}
			if right := suggestions[service]; right != "" {
				found = append(found, s.finding(d.resource, d.line, advice{template: "Use " + right + "."},
					"%s is not a service principal: %s", role.Quote(service), says))
			}
		}
		return found
	},
}
