package dashboard

import (
	"hasp/internal/base/civil"
	"hasp/internal/explain"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pmssync"
	syncview "hasp/views/sync"
)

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
