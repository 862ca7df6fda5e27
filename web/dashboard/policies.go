package dashboard

import (
	"fmt"
	"net/url"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/manage/location"
	policyview "hasp/views/policy"
	"hasp/views/ui"
)

func (d *Dashboard) comparePolicies(v *visit) error {
	comparison, err := d.Locations.ComparePolicies(v.ctx, v.actor, v.page())
	if err != nil {
		return err
	}
	return v.render(policyview.Compare(comparison, v.page()))
}

func (d *Dashboard) rollOutPolicy(v *visit) error {
	names, err := d.Locations.LocationNames(v.ctx, v.actor, "")
	if err != nil {
		return err
	}
	initial := url.Values{"site": v.values["site"]}
	if like := v.query("like"); like != "" {
		record, err := d.Locations.Policy(v.ctx, v.actor, like)
		if err != nil {
			return err
		}
		for name, value := range location.FormatPolicy(record.Location.Policy) {
			initial.Set(name, value)
		}
	}
	view := func(f *ui.Form) templ.Component { return policyview.Rollout(f, names) }
	return v.serveForm(initial, view, func(f *form) error {
		if f.Has(policyview.EditField) {
			return v.render(view(&ui.Form{Values: f.Values}))
		}
		effect, err := d.Locations.RollOut(v.ctx, v.actor, readRollout(f))
		switch {
		case err != nil:
			return err
		case len(effect.Sites) == 0:
			return fault.New(fault.Invalid, "Those locations have these settings already.")
		case effect.Saved:
			return v.finishAt(policyview.ComparePath, "%s", rolloutSummary(effect))
		}
		return v.render(policyview.RolloutPreview(&ui.Form{Values: f.Values}, effect))
	})
}

func readRollout(f *form) location.Rollout {
	r := location.Rollout{Settings: location.PolicyText{}, Locations: f.Values["site"], Every: f.checked("every"), Digest: f.Get(policyview.DigestField)}
	for _, name := range location.Shared {
		if typed := f.text(name); typed != "" {
			r.Settings[name] = typed
		}
	}
	return r
}

func rolloutSummary(e *location.Effect) string {
	saved := "The policy is saved at " + text.Count(len(e.Sites)-len(e.Missed), "location")
	if len(e.Missed) > 0 {
		return fmt.Sprintf("%s, but not at %s, where units changed meanwhile. Apply it there again.", saved, text.List(e.Missed))
	}
	return fmt.Sprintf("%s. %s lost access and %s gained it.", saved, text.Count(e.Losing.Count, "tenant"), text.Number(e.Gaining.Count))
}
