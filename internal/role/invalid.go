package role

import "fmt"

// Invalid is an error about a value that the user gave, with what to do about it.
// Neither part starts with a capital letter or ends with a full stop.
type Invalid struct {
	Problem, Remedy string
}

// Invalidf returns an [Invalid] whose problem is formatted as by [fmt.Sprintf].
func Invalidf(remedy, problem string, args ...any) error {
	return Invalid{Problem: fmt.Sprintf(problem, args...), Remedy: remedy}
}

func (e Invalid) Error() string { return e.Problem + ": " + e.Remedy }
