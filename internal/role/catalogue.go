package role

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/table"
)

// SuffixRule says whether IAM takes a custom suffix for a service.
type SuffixRule string

// The rules that are known. The catalogue says "unknown" of most services.
const (
	SuffixAllowed SuffixRule = "allowed"
	SuffixRefused SuffixRule = "refused"
)

// Entry is what the catalogue knows of a service. It advises and never refuses:
// IAM has the last word on which services exist and what their roles are called.
type Entry struct {
	Service  string     `json:"service"`
	Name     string     `json:"name"`
	Suffix   SuffixRule `json:"suffix"`
	Evidence string     `json:"evidence"`

	// InAdvance is false for a role that is useless until its service makes it,
	// or whose creation switches something on. Such a role is ensured only by name.
	InAdvance bool `json:"-"`
	// Generated is true if the service makes one such role for each resource.
	Generated bool `json:"-"`
}

//go:embed catalogue.tsv
var catalogueData string

// rows holds every line of the catalogue, those without a name included.
var rows = sync.OnceValue(func() []Entry {
	var entries []Entry
	for record := range table.Rows(catalogueData) {
		var field [5]string
		copy(field[:], record)
		entries = append(entries, Entry{
			Service:   field[0],
			Name:      field[1],
			Suffix:    SuffixRule(field[2]),
			Evidence:  field[3],
			InAdvance: field[4] == "",
			Generated: field[4] == "generated",
		})
	}
	return entries
})

// Catalogue returns every service whose role name is known, sorted by principal.
func Catalogue() []Entry {
	return slices.DeleteFunc(slices.Clone(rows()), func(e Entry) bool { return e.Name == "" })
}

// Lookup returns the entry for a principal, and whether its role name is known.
func Lookup(service string) (Entry, bool) {
	entry, _ := row(service)
	return entry, entry.Name != ""
}

// Seen reports whether a principal is known to exist, with or without a name.
func Seen(service string) bool {
	_, ok := row(service)
	return ok
}

func row(service string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(rows(), service, func(e Entry, service string) int {
		return strings.Compare(e.Service, service)
	})
	if !ok {
		return Entry{}, false
	}
	return rows()[i], true
}

// Named returns the role that the catalogue knows by this name. Many base names
// hold an underscore, so a suffix counts only after the whole name of a service
// that takes one.
func Named(name string) (Spec, bool) {
	for _, e := range rows() {
		if e.Name != "" && strings.EqualFold(name, e.Name) {
			return Spec{Service: e.Service}, true
		}
		if e.Suffix != SuffixAllowed {
			continue
		}
		if suffix, ok := strings.CutPrefix(name, e.Name+"_"); ok {
			return Spec{Service: e.Service, Suffix: suffix}, true
		}
	}
	return Spec{}, false
}
