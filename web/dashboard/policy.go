package dashboard

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/views/impact"
	policyview "hasp/views/policy"
	"hasp/views/ui"
)

func (d *Dashboard) policyRoutes(r chi.Router) {
	r.Get("/locations/{location}/policy", d.allow(permission.Read, d.policy))
	r.Post("/locations/{location}/policy", d.allow(permission.Manage, d.policy))
	r.Get(policyview.ComparePath, d.allow(permission.Read, d.comparePolicies))
	d.allowForm(r, policyview.ApplyPath, permission.Manage, d.rollOutPolicy)
}

func (d *Dashboard) policy(v *visit) error {
	record, err := d.Locations.Policy(v.ctx, v.actor, v.location.ULID)
	if err != nil {
		return err
	}
	current := location.FormatPolicy(record.Location.Policy)
	typedIn := func(values url.Values) location.PolicyText {
		typed := location.PolicyText{}
		for name := range current {
			typed[name] = values.Get(name)
		}
		return typed
	}
	initial := url.Values{}
	for name, value := range current {
		initial.Set(name, value)
	}
	v.followGrace(initial)
	// Every step before saving is a GET, so that Back can return to it.
	v.previewing = !v.posted() && !v.htmx() && (v.values.Has(policyview.PreviewField) || v.values.Has(policyview.EditField))

	view := func(f *ui.Form) templ.Component { return policyview.Page(f, record) }
	description := explain.DescribePolicy(record.Location.Policy)
	return v.serveEdit(description, initial, view, func(f *form) error {
		if f.Has(policyview.EditField) {
			return v.render(view(&ui.Form{Values: f.Values}))
		}
		change := location.PolicyChange{Settings: typedIn(f.Values), Seen: f.seen(), Digest: v.r.PostForm.Get(policyview.DigestField)}
		typed, problems := location.ParsePolicy(record.Location.Policy, change.Settings)
		if v.previewing && len(problems) == 0 && typed.Equal(record.Location.Policy) && change.Seen != description.Token() {
			return v.render(view(drawnFrom(keepUntouched(&ui.Form{Values: initial}, initial), description.Token()))) // Back, after saving this very change
		}
		plan, saved, err := d.Locations.ChangePolicy(v.ctx, v.actor, v.location.ULID, change)
		switch {
		case err != nil:
			return err
		case plan.Location.Policy.Equal(record.Location.Policy):
			return v.finishAt(v.r.URL.Path, "Nothing changed: that is already the policy.")
		case saved:
			return v.finishAt(v.r.URL.Path, "The policy is saved. %s", impact.Summary(plan))
		}
		return v.render(policyview.Preview(&ui.Form{Values: f.Values}, record, plan))
	})
}

// followGrace has a form's worked date follow its grace days as they are typed.
func (v *visit) followGrace(initial url.Values) {
	if v.htmx() && v.values.Has(policyview.GraceField) {
		initial.Set(policyview.GraceField, v.query(policyview.GraceField))
	}
}
