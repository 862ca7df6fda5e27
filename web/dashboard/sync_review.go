package dashboard

import (
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync"
	rentrollview "hasp/views/rentroll"
	syncview "hasp/views/sync"
	"hasp/views/ui"
)

// reviewSync previews a held fetch or a first sweep. A post without the preview's digest only previews its pairs.
func (d *Dashboard) reviewSync(v *visit) error {
	report, err := d.syncReport(v)
	if err != nil {
		return err
	}
	if report.Connection.State == domain.ConnectionDraft && (!report.Held || report.Sweeping.ID != 0) {
		if err := v.actor.Require(permission.Administer); err != nil {
			return err
		}
		return v.render(syncview.FirstRead(report))
	}
	if !report.Held && !v.posted() {
		return v.finishAt(syncview.Home(v.location), "No sync is waiting for a decision.")
	}
	choices := readChoices(v.r.PostForm)
	review, err := d.Sync.Review(v.ctx, v.actor, v.location.ULID, choices)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return describeReview(review).Form(f) }
	return v.serveForm(nil, view, func(f *form) error {
		for _, problem := range review.Problems {
			f.problems.Add(syncview.PairField+problem.Field, "%s", problem.Message)
		}
		if err := f.err(); err != nil {
			return err
		}
		if !f.Has("digest") {
			return v.render(view(&ui.Form{Values: f.Values}))
		}
		done, err := d.Sync.Approve(v.ctx, v.actor, v.location.ULID, choices, f.Get("digest"))
		if err != nil {
			return err
		}
		what := "Approved."
		if done.First {
			what = done.Connector.Name + " is connected."
		}
		return v.finishAt(syncview.Home(v.location), "%s %s changed, and %s lost access.", what,
			text.Count(len(done.Plan.Units), "unit"), text.Count(countTenants(done.Plan.Where((*domain.UnitChange).LosesAccess)), "tenant"))
	})
}

func readChoices(values url.Values) pmssync.Choices {
	choices := pmssync.Choices{Pairs: pmssync.Pairs{}, SamePerson: map[string]bool{}, KeepZone: values.Get(syncview.ZoneField) == syncview.KeepZone}
	for name := range values {
		if unit, ok := strings.CutPrefix(name, syncview.PairField); ok {
			choices.Pairs[unit] = values.Get(name)
		} else if unit, ok := strings.CutPrefix(name, rentrollview.AnswerPrefix); ok {
			choices.SamePerson[unit] = values.Get(name) == "true"
		}
	}
	choices.UnsureAreSame = values.Has(rentrollview.UnsureField)
	return choices
}

func countTenants(units []*domain.UnitChange) int {
	tenants := map[domain.TenantID]bool{}
	for _, u := range units {
		tenants[u.Before.TenantID] = true
	}
	return len(tenants)
}

func (d *Dashboard) dismissSync(v *visit) error {
	if err := d.Sync.Dismiss(v.ctx, v.actor, v.location.ULID, v.form().text("run")); err != nil {
		return err
	}
	return v.finishAt(syncview.Home(v.location), "Dismissed. Nobody's access changed.")
}
