package dashboard

import (
	"net/url"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/explain"

	"github.com/a-h/templ"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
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

func describeReview(r *pmssync.Review) syncview.Review {
	view := syncview.Review{
		At: r.Location, Connector: r.Connector, Reads: r.Reads, Run: r.Run, First: r.First, Digest: r.Digest(),
		Tenants: r.Tenants, TenantsLosing: countTenants(r.Losing), Unlisted: r.Unlisted, NewNames: r.NewNames,
		Questions: r.Questions, Unclear: r.Unclear, OtherZone: r.OtherZone,
	}
	view.Denied.Units, view.Denied.Total = r.Describe(startsDenied, syncview.MaxListed)
	view.Read.Units, view.Read.Total = r.Describe(func(u *domain.UnitChange) bool { return u.Named && u.After.Occupied }, syncview.MaxListed)
	for _, u := range r.Losing {
		view.Losing = append(view.Losing, describeMove(u, r.Location.Place()))
	}
	adopted := map[domain.UnitID]bool{}
	for _, u := range r.Plan.Units {
		switch {
		case u.Created:
			view.Created = append(view.Created, u.After.Name)
			continue
		case u.Archives():
			view.Archived = append(view.Archived, u.After.Name)
		case u.Adopted:
			adopted[u.Before.ID] = true
			noteAdoption(&view, u)
		}
		if !u.Turnover && !u.Before.PaidThrough.IsZero() && u.After.PaidThrough.IsZero() {
			view.BlankedDates++
		}
		if u.GainsAccess() && !u.LosesAccess() {
			view.Gaining = append(view.Gaining, describeMove(u, r.Location.Place()))
		}
	}
	for _, unit := range r.Unlisted {
		if unit.Source.Type == domain.Standalone && !adopted[unit.ID] {
			view.LeftAlone = append(view.LeftAlone, unit.Name)
		}
	}
	for _, result := range r.Plan.Results {
		if result.Refusal != nil && result.Refusal.Code == apply.CodePushOwned {
			view.Theirs = append(view.Theirs, result.Unit.Before.Name)
		}
	}
	return view
}

// startsDenied reports whether a tenancy that is new to Hasp begins with no key.
func startsDenied(u *domain.UnitChange) bool {
	outcome := u.After.Decision.Outcome
	return (u.Created || u.Turnover) && u.After.Occupied && !u.After.Archived() && !outcome.Permitted() && outcome != access.NoHardware
}

func noteAdoption(view *syncview.Review, u *domain.UnitChange) {
	name := u.After.Name
	if text.Key(name) != text.Key(u.Before.Name) {
		name += " (was " + u.Before.Name + ")"
	}
	view.Adopted = append(view.Adopted, name)

	if !u.Before.Billing.Rent.IsZero() {
		view.RentStops = append(view.RentStops, u.After.Name)
	}
	var kept []string
	for kind, set := range [fact.KindCount]bool{
		fact.Lockout: u.After.Lockout, fact.LockExempt: u.After.LockExempt, fact.Auction: u.After.Auction, fact.Unrentable: u.After.Unrentable,
	} {
		if set && !view.Reads.Sweep.Has(fact.Kind(kind)) {
			kept = append(kept, fact.Kind(kind).String())
		}
	}
	if len(kept) > 0 {
		view.KeptFlags = append(view.KeptFlags, u.After.Name+" ("+text.List(kept)+")")
	}
	if !view.Reads.Sweep.Has(fact.PaidThrough) && !u.Before.PaidThrough.IsZero() {
		view.ClearedDates++
	}
}

func describeMove(u *domain.UnitChange, at domain.Place) syncview.Move {
	move := syncview.Move{Unit: *u.Before, After: u.After.Decision.Outcome, Archived: u.After.Archived()}
	if u.Before.TenantID != 0 {
		move.Tenant = u.TenantBefore.Label()
	}
	switch {
	case u.Turnover && u.After.TenantID != 0:
		move.Note = "New tenant: " + u.TenantAfter.Label()
	case u.Before.OpensForTenant() && !u.LosesAccess():
		move.Note = "Denied from tomorrow"
		if from := u.After.Outlook.ChangesAt; !from.IsZero() && !from.Equal(civil.Of(from, at.Zone).Start(at.Zone)) {
			move.Note = "Denied from " + explain.At(at).Time(from) // an override ends then
		}
	}
	return move
}

func (d *Dashboard) dismissSync(v *visit) error {
	if err := d.Sync.Dismiss(v.ctx, v.actor, v.location.ULID, v.form().text("run")); err != nil {
		return err
	}
	return v.finishAt(syncview.Home(v.location), "Dismissed. Nobody's access changed.")
}
