package dashboard

import (
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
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

// heldOr returns what a form holds when it is sent, or asks to be drawn again with its fields in the URL.
func (v *visit) heldOr(initial url.Values) url.Values {
	switch {
	case v.posted():
		return v.r.PostForm
	case v.values.Has(ui.OnceField):
		return v.values
	}
	return initial
}
