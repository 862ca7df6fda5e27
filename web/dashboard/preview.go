package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/manage/units"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

// previewed returns what a form that previews itself holds, and what it would do with that.
// Such a form asks again with its fields in the URL. There is no plan while it would be refused.
func (v *visit) previewed(initial url.Values, preview func(*form) (*apply.Plan, error)) (url.Values, *apply.Plan, error) {
	f := &form{Values: initial}
	if v.posted() {
		f.Values = v.r.PostForm
	} else if v.values.Has(ui.OnceField) {
		f.Values = v.values
	}
	plan, err := preview(f)
	if f.err() != nil || fault.Is(err, fault.Invalid) || fault.Is(err, fault.Conflict) {
		return f.Values, nil, nil //nolint:nilerr // a refusal is shown when the form is sent, not while it is being typed
	}
	return f.Values, plan, err
}

// servePreviewed is serveUnitForm for a form that says beforehand what it will do.
func (d *Dashboard) servePreviewed(v *visit, unit *units.Detail, uf unitForm) error {
	values, plan, err := v.previewed(uf.initial, func(f *form) (*apply.Plan, error) { return d.Units.Preview(v.ctx, v.actor, unit.ULID, uf.read(f)) })
	if err != nil {
		return err
	}
	view := uf.view
	uf.initial, uf.view = values, func(f unitview.Form) templ.Component {
		if f.Plan == nil {
			f.Plan = plan
		}
		return view(f)
	}
	return d.serveUnitForm(v, unit, uf)
}
