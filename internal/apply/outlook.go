package apply

import (
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/forecast"
	"hasp/internal/store"
)

// updateOutlook works out the outlook of one tenant's units, which have just been decided.
func (p *planner) updateOutlook(household []*unitDraft) {
	for _, u := range household {
		u.After.Outlook = domain.Outlook{}
	}
	if !slices.ContainsFunc(household, (*unitDraft).mayChange) {
		return
	}
	inputs := make([]forecast.Unit, len(household))
	for i, u := range household {
		inputs[i] = u.After.ForecastInput(p.Location.LateFee)
	}
	zone := p.Location.Policy.Zone
	for i, f := range forecast.Of(p.Location.Policy, p.now, inputs) {
		outlook := &household[i].After.Outlook
		outlook.ChangesAt, outlook.LosesOn, outlook.GainsOn = f.Next.At, f.Loss.Day(zone), f.Gain.Day(zone)
		if due := inputs[i].Due(); !due.IsZero() {
			outlook.DueAt = due.Start(zone)
		}
	}
}

func (u *unitDraft) mayChange() bool {
	return !u.After.Decision.NextChangeAt.IsZero() || !u.After.Billing.Rent.IsZero() || !u.After.Billing.LastDay.IsZero()
}

func (p *Plan) writeDayCounts(tx store.FactWriter) error {
	today, deltas := civil.Of(tx.Now, p.Location.Policy.Zone), store.DayCounts{}
	count := func(u *domain.Unit, n int) {
		deltas.Add(u.Outlook.LosesOn, store.DayCount{Losing: n})
		deltas.Add(u.Outlook.GainsOn, store.DayCount{Gaining: n})
		if u.Decision.Outcome.State() == access.StateDenied {
			deltas.Add(today, store.DayCount{Denials: n})
		}
	}
	for _, u := range p.writes {
		count(u.Before, -1)
		count(&u.After, 1)
	}
	return tx.AddToDayCounts(p.Location, deltas)
}
