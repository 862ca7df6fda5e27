// Package fault holds the errors that are fit to show to the person or program
// that caused them. Any other error is ours: it is logged and shown as a failure.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Kind says what sort of refusal an error is. Each front end maps it to a status in one place.
type Kind uint8

// The kinds of error.
const (
	Internal Kind = iota
	Invalid
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	TooLarge
	Throttled
	Unavailable
)

// Error is a refusal with its cause.
type Error struct {
	Kind    Kind
	Code    string // stable, for programs; may be empty
	Message string // a sentence, for people
	Fields  Fields
}

func (e *Error) Error() string { return e.Message }

// New returns a refusal whose message is a sentence.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// WithCode gives the refusal a stable code.
func (e *Error) WithCode(code string) *Error {
	e.Code = code
	return e
}

// Missing says that a thing does not exist, or that the caller may not see it.
func Missing(what string) *Error { return New(NotFound, "No such %s.", what) }

// Field refuses one field's value.
func Field(name, format string, args ...any) error {
	var fields Fields
	fields.Add(name, format, args...)
	return fields.Err()
}

// As returns the refusal inside err, if there is one.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Is reports whether err is a refusal of that kind.
func Is(err error, kind Kind) bool {
	e, ok := As(err)
	return ok && e.Kind == kind
}

// IfMissing returns instead, which may be nil, if err says that a thing does not exist. Otherwise it returns err.
func IfMissing(err, instead error) error {
	if Is(err, NotFound) {
		return instead
	}
	return err
}

// FieldProblem is what is wrong with one field.
type FieldProblem struct{ Field, Message string }

// Fields collects problems so that a form or request can report them all at once.
type Fields []FieldProblem

// Add records a problem with a field.
func (f *Fields) Add(field, format string, args ...any) {
	*f = append(*f, FieldProblem{field, fmt.Sprintf(format, args...)})
}

// Check records err, if there is one, as a problem with a field.
func (f *Fields) Check(field string, err error) {
	if err != nil {
		f.Add(field, "%s", err)
	}
}

// For returns the first problem with a field, or "".
func (f Fields) For(field string) string {
	for _, p := range f {
		if p.Field == field {
			return p.Message
		}
	}
	return ""
}

// Err returns the problems as one Invalid error, or nil when there are none.
func (f Fields) Err() error {
	if len(f) == 0 {
		return nil
	}
	messages := make([]string, len(f))
	for i, p := range f {
		messages[i] = p.Message
	}
	return &Error{Kind: Invalid, Message: strings.Join(messages, " "), Fields: f}
}
