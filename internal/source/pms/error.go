package pms

import (
	"errors"
	"fmt"
	"time"
)

// ErrorKind says what a caller should do about a failed read.
type ErrorKind uint8

// The kinds of failure.
const (
	Unavailable    ErrorKind = iota // busy, down or slow: try again later
	BadCredentials                  // stop until someone corrects the settings
	Refused                         // the PMS, or the address guard, will not have this request
	NotFound                        // the PMS has no such record
	Unreadable                      // the reply is incomplete, or not what the vendor describes
)

// Error is a failed read. Its message is fit to store and show: it never holds
// a URL or a vendor's own error text, since either may quote a secret.
type Error struct {
	Kind       ErrorKind
	Message    string
	Status     int           // the vendor's HTTP-style status, when that is the cause
	RetryAfter time.Duration // the wait that the vendor asked for, if any
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a failure whose message is a sentence.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is a failure of that kind.
func Is(err error, kind ErrorKind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// StatusOf returns the vendor's status behind err, or 0.
func StatusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}
