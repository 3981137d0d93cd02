package need

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// openQuestion is a value that cannot be known, and the roles that depend on it.
type openQuestion struct {
	answer
	services []string
}

// addTriggerUses adds the roles that r needs by its type and properties.
func (f *finder) addTriggerUses(r *template.Resource) {
	var questions []openQuestion
	for _, trigger := range triggersByType()[r.Type] {
		got := trigger.clause.test(f.Template, r)
		included := slices.Contains(f.Options.Include, trigger.service)
		if got.verdict == maybe && included {
			got = answer{verdict: yes, when: []template.Assumptions{r.When}, guessed: true}
		}
		switch {
		case got.verdict == yes:
			f.add(role.Spec{Service: trigger.service}, evidence{
				resource: r,
				cause:    trigger.cause,
				why:      trigger.why(r),
				when:     got.when,
				sure:     trigger.cause == NeverCreated && !got.guessed,
			})
		case got.verdict == maybe && f.CanFail(trigger.cause):
			questions = addQuestion(questions, got, trigger.service)
		}
	}

	neededAnyway := func(service string) bool { return f.uses[role.Spec{Service: service}][r].Cause >= Probable }
	for _, question := range questions {
		question.services = slices.DeleteFunc(question.services, neededAnyway)
		if len(question.services) > 0 {
			f.doubt(r, r.Line, question.word(r), question.services...)
		}
	}
}

// why words the trigger for the author of r.
func (t trigger) why(r *template.Resource) string {
	if r.SourceType != "" {
		return r.SourceType
	}
	return strings.TrimSpace(r.Type + " " + t.clause.text)
}

// addQuestion keeps one question for each unknown value, though many roles may depend on it.
func addQuestion(questions []openQuestion, got answer, service string) []openQuestion {
	i := slices.IndexFunc(questions, func(q openQuestion) bool { return q.unknown == got.unknown })
	if i < 0 {
		return append(questions, openQuestion{got, []string{service}})
	}
	if !slices.Contains(questions[i].services, service) {
		questions[i].services = append(questions[i].services, service)
	}
	return questions
}

func (q openQuestion) word(r *template.Resource) string {
	const many = 4
	roles := "the role of " + q.services[0]
	switch {
	case len(q.services) >= many:
		roles = fmt.Sprintf("one of %d roles, such as that of %s", len(q.services), q.services[0])
	case len(q.services) > 1:
		roles = "the roles of " + strings.Join(q.services, " and ")
	}
	switch {
	case r.SourceType != "":
		return fmt.Sprintf("Depending on a value that is known only after apply, this also needs %s.", roles)
	case len(q.services) >= many || q.predicate == "":
		return fmt.Sprintf("Depending on %s, this also needs %s.", q.unknown, roles)
	}
	return fmt.Sprintf("If %s %s, this also needs %s.", q.unknown, q.predicate, roles)
}
