package dashboard

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/views/ui"
	"hasp/web/request"
)

// formView draws a form with what it holds.
type formView func(*ui.Form) templ.Component

// serveForm shows a form with its initial values, or on a post calls submit.
// If submit is refused for a reason that the person can act on, the form comes back as they typed it.
// It also comes back, with a warning, if it would take away access that it did not warn of.
func (v *visit) serveForm(initial url.Values, view formView, submit func(*form) error) error {
	if !v.posted() && !v.previewing {
		return v.render(view(&ui.Form{Values: initial}))
	}
	f := v.form()
	err := submit(f)
	if unconfirmed, ok := errors.AsType[*domain.UnconfirmedError](err); ok {
		return v.render(view(&ui.Form{Values: f.Values, Unconfirmed: unconfirmed.Impact}))
	}
	refusal, ok := fault.As(err)
	if !ok {
		return err
	}
	switch refusal.Kind {
	case fault.Internal, fault.Forbidden, fault.NotFound:
		return err
	case fault.Unavailable:
		v.logFailure(err)
	default:
	}
	return v.renderStatus(request.Status(refusal.Kind), view(&ui.Form{Values: f.Values, Refusal: refusal}))
}

// drawnFrom gives a form the token of the record that it edits. However often the form comes back
// it keeps the token that it was first drawn with, until the person has been told what changed.
func drawnFrom(f *ui.Form, current string) *ui.Form {
	if f.Stale() || f.Values.Get(ui.SeenField) == "" {
		values := url.Values{}
		maps.Copy(values, f.Values)
		values.Set(ui.SeenField, current)
		f.Values = values
	}
	return f
}

// keepUntouched makes a form that was refused as stale show today's values in the fields
// that the person left alone, so that sending it again changes only what they changed.
func keepUntouched(f *ui.Form, current url.Values) *ui.Form {
	values := url.Values{}
	maps.Copy(values, f.Values)
	if f.Stale() && values.Has(ui.DrawnField) {
		drawn, _ := url.ParseQuery(values.Get(ui.DrawnField)) // damaged, it only restores fewer fields
		for _, name := range slices.Concat(slices.Collect(maps.Keys(drawn)), slices.Collect(maps.Keys(current))) {
			unticked := drawn.Get(name) == "false" && f.Values.Get(name) == ""
			if unticked || slices.Equal(f.Values[name], drawn[name]) {
				values[name] = current[name]
			}
		}
	}
	if f.Stale() || !values.Has(ui.DrawnField) {
		values.Set(ui.DrawnField, current.Encode())
	}
	f.Values = values
	return f
}

// serveEdit is serveForm for a form that draws ui.Seen, and is refused if its record has changed since.
func (v *visit) serveEdit(record text.Description, initial url.Values, view formView, submit func(*form) error) error {
	return v.serveForm(initial, func(f *ui.Form) templ.Component { return view(drawnFrom(keepUntouched(f, initial), record.Token())) }, submit)
}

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
