package outbound

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"hasp/internal/base/fault"
)

// ErrorKind says what a caller should do about a failed call.
type ErrorKind uint8

// The kinds of failure.
const (
	Unavailable    ErrorKind = iota // busy, down or slow: try again later
	BadCredentials                  // stop until someone corrects the settings
	Refused                         // the peer, or the address guard, will not have this request
	NotFound                        // the peer has no such record
	Unreadable                      // the reply is incomplete, or not what the vendor describes
)

// Error is a failed call. Its message is fit to store and show: it never holds
// a URL or a vendor's own error text, since either may quote a secret.
type Error struct {
	Kind       ErrorKind
	Message    string
	Status     int           // the vendor's HTTP-style status, when that is the cause
	RetryAfter time.Duration // the wait that the vendor asked for, if any
	Unanswered bool          // the request may have arrived, and been acted on, though no whole reply came
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a failure whose message is a sentence.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Peer is a kind of system that Hasp calls.
type Peer struct {
	Noun string // as it reads after "The": "PMS", "gate system"
	Flag string // the server's flag that lifts the address guard for it; blank if none does
}

// Errorf is the package's Errorf, with the peer's noun in place of {peer}.
func (p Peer) Errorf(kind ErrorKind, format string, args ...any) *Error {
	return Errorf(kind, strings.ReplaceAll(format, "{peer}", p.Noun), args...)
}

// Is reports whether err is a failure of that kind.
func Is(err error, kind ErrorKind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// AsRefusal turns a failed call into the refusal of the settings that it was testing. Any other error stays as it is.
func AsRefusal(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return fault.New(fault.Invalid, "%s", failure.Message)
	}
	return err
}

// StatusOf returns the vendor's status behind err, or 0.
func StatusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}
