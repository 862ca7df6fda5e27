// Package logkey names the attempts that an access log records.
package logkey

import (
	"slices"
	"strings"
)

// Hardware is what a log is about, and the first word of its key.
type Hardware string

// The two sorts of hardware.
const (
	Lock       Hardware = "lock"
	EntryPoint Hardware = "entry_point"
)

// Key says what was tried and how it went, such as lock.open_successful.
type Key string

// Result is how an attempt went.
type Result string

// The results.
const (
	Successful  Result = "successful"
	Confirmed   Result = "successful_confirmed" // only of closing
	Failure     Result = "failure"
	Blocked     Result = "blocked"
	Unconfirmed Result = "unconfirmed"
)

// Keys returns every key for a sort of hardware.
func (h Hardware) Keys() []Key {
	var keys []Key
	for _, action := range []string{".open_", ".close_"} {
		for _, result := range []Result{Successful, Failure, Blocked, Unconfirmed} {
			keys = append(keys, Key(string(h)+action+string(result)))
		}
	}
	return append(keys, Key(string(h)+".close_"+string(Confirmed)))
}

// Valid reports whether k is one of the keys.
func (k Key) Valid() bool {
	return slices.Contains(Lock.Keys(), k) || slices.Contains(EntryPoint.Keys(), k)
}

// Opening reports whether the attempt was to open, and not to close.
func (k Key) Opening() bool { return strings.Contains(string(k), ".open_") }

// Result returns how the attempt went.
func (k Key) Result() Result {
	_, attempt, _ := strings.Cut(string(k), ".")
	_, result, _ := strings.Cut(attempt, "_")
	return Result(result)
}

// Failed reports whether the attempt is known not to have worked.
func (k Key) Failed() bool { return k.Result() == Failure || k.Result() == Blocked }
