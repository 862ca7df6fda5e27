package dashboard

import (
	"errors"
	"net/url"

	"github.com/a-h/templ"

	"hasp/internal/apply"
	"hasp/internal/domain/fact"
	"hasp/views/impact"
	"hasp/views/ui"
)

// serveWarned is serveForm for a change that may take access away. The form is drawn with the plan
// to warn of: the foreseen one, which may be nil, or one that a post turned out to have.
func (v *visit) serveWarned(initial url.Values, foreseen *apply.Plan, view func(*ui.Form, *apply.Plan) templ.Component, submit func(*form) error) error {
	return v.serveForm(initial, func(f *ui.Form) templ.Component { return view(f, foreseen) }, func(f *form) error {
		err := submit(f)
		if unwarned, ok := errors.AsType[*apply.UnwarnedError](err); ok {
			return v.render(view(&ui.Form{Values: f.Values}, unwarned.Plan))
		}
		return err
	})
}

// warning returns the warning that the form showed. A script's post mentions none.
func (f *form) warning() fact.Value[string] {
	if !f.Has(impact.WarningField) {
		return fact.Value[string]{}
	}
	return fact.Set(f.Get(impact.WarningField))
}
