package dashboard

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/views/ui"
)

// form reads typed values from a post, and collects the problems with them.
// A blank field reads as its type's zero. Check err before using what was read.
type form struct {
	url.Values
	problems fault.Fields
	currency money.Currency
}

func (v *visit) form() *form {
	f := &form{Values: v.r.PostForm, currency: v.location.Currency()}
	if v.previewing {
		f.Values = v.values
	}
	return f
}

func (f *form) err() error { return f.problems.Err() }

func (f *form) text(name string) string { return strings.TrimSpace(f.Get(name)) }

// line reads a name or an id.
func (f *form) line(name string) string {
	return parseField(f, name, func(typed string) (string, error) { return text.Line(typed, text.MaxLength) })
}

// seen returns the token of what the form was drawn from. A script sends none.
func (f *form) seen() string { return f.Get(ui.SeenField) }

// mentioned reads a field that a page always sends and a script may leave out.
func (f *form) mentioned(name string) (value fact.Value[string]) {
	if f.Has(name) {
		value = fact.Set(f.Get(name))
	}
	return value
}

func (f *form) checked(name string) bool { return f.Get(name) == "true" || f.Get(name) == "on" }

func (f *form) date(name string) civil.Date { return parseField(f, name, civil.Parse) }

func (f *form) money(name string) money.Amount {
	return parseField(f, name, func(typed string) (money.Amount, error) {
		amount, err := money.ParseTyped(typed, money.Point)
		return amount, cmp.Or(err, f.currency.CheckSign(typed))
	})
}

// dateTime reads a time on a facility's clocks.
func (f *form) dateTime(name string, zone *time.Location) time.Time {
	return parseField(f, name, func(typed string) (time.Time, error) {
		for _, layout := range []string{ui.DateTimeLayout, ui.DateTimeLayout + ":05"} {
			typed := strings.Replace(typed, " ", "T", 1)
			if wall, err := time.Parse(layout, typed); err == nil {
				t, _ := time.ParseInLocation(layout, typed, zone)
				if t.Format(layout) != wall.Format(layout) {
					return time.Time{}, fault.New(fault.Invalid, "The clocks go forward then, so there is no such time. Choose another.")
				}
				return t, nil
			}
		}
		return time.Time{}, fault.New(fault.Invalid, "%q is not a date and time: write it like 2026-06-15 18:00.", typed)
	})
}

func parseField[T any](f *form, name string, parse func(string) (T, error)) (value T) {
	if typed := f.text(name); typed != "" {
		var err error
		value, err = parse(typed)
		f.problems.Check(name, err)
	}
	return value
}

// asked reads the fields that are in the URL.
func (v *visit) asked() *form { return &form{Values: v.values} }
