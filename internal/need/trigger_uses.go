package need

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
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
			f.addTriggerUse(r, trigger, got)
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

// addTriggerUse adds the need of a trigger whose clause holds.
func (f *finder) addTriggerUse(r *template.Resource, trigger trigger, got answer) {
	e := evidence{resource: r, cause: trigger.cause, why: trigger.why(r), when: got.when, sure: trigger.sure && !got.guessed}
	if trigger.alternative != "" {
		alternative := role.Spec{Service: trigger.alternative}
		likely := evidence{resource: r, cause: Probable, why: e.why, when: e.when}
		f.add(alternative, likely)
		if f.isProvided(alternative) || f.DeclaredBy(alternative) != nil {
			e = likely
		}
	}
	f.add(role.Spec{Service: trigger.service}, e)
}

// noteManagementAccount notes the roles that r may need in another account.
func (f *finder) noteManagementAccount(r *template.Resource) {
	for _, trigger := range managementTriggersByType()[r.Type] {
		if r.Deployed || trigger.clause.test(f.Template, r).verdict != yes {
			continue
		}
		message := fmt.Sprintf("If a delegated administrator deploys this, the organization's management account "+
			`needs the role of %s too. Run "slr ensure %[1]s" there.`, trigger.service)
		f.note(stack.Note{Resource: r.ID, Line: r.Line, Message: message})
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
