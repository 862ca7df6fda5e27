package fault

import "fmt"

// Stale refuses an edit made on a form that someone else's change has overtaken. It says how things now stand.
func Stale(format string, args ...any) *Error {
	return New(Conflict, "Someone changed this after you opened it: %s. Save again to replace that with what is here.", fmt.Sprintf(format, args...))
}
