package apply

import (
	"slices"
	"time"

	"hasp/internal/domain/access"
	"hasp/internal/store"
)

// Drastic reports whether the change archives the unit or sets its tenant back
// in a way that rent falling due does not.
func (u *UnitChange) Drastic() bool {
	if u.Created || u.Before.Archived() || !u.Before.Occupied {
		return u.Archives()
	}
	before, after := u.Before.Facts, u.After.Facts
	return u.leavesTenant() || after.MoveIn.After(before.MoveIn) || u.movesPaidThroughBack() ||
		after.Lockout && !before.Lockout || after.Auction && !before.Auction ||
		after.Unrentable && !before.Unrentable || before.LockExempt && !after.LockExempt
}

func (u *UnitChange) leavesTenant() bool {
	return u.Archives() || u.Turnover || u.Before.TenantID != 0 && u.After.TenantID == 0
}

// With no date a balance never denies, so any date is a step back from none.
func (u *UnitChange) movesPaidThroughBack() bool {
	before, after := u.Before.PaidThrough, u.After.PaidThrough
	return !after.IsZero() && (before.IsZero() || after.Before(before))
}

// ordinary returns the unit as it would be if only rent had fallen due or been paid.
func (u *UnitChange) ordinary() access.Unit {
	if !u.Drastic() {
		return u.After.EngineInput()
	}
	unit := u.Before.EngineInput()
	if !u.leavesTenant() {
		unit.Balance = u.After.Balance
		if !u.movesPaidThroughBack() {
			unit.PaidThrough = u.After.PaidThrough
		}
	}
	return unit
}

// CutOff returns, for each tenant, the units that the plan's drastic changes would stop them opening, now or by tomorrow.
func (p *Plan) CutOff(now time.Time) map[store.TenantID][]*UnitChange {
	held := map[store.TenantID][]*UnitChange{}
	for _, u := range p.Where((*UnitChange).Drastic) {
		held[u.Before.TenantID] = nil
	}
	delete(held, 0)
	for _, u := range p.units {
		if _, concerned := held[u.Before.TenantID]; concerned && !u.Before.Archived() {
			held[u.Before.TenantID] = append(held[u.Before.TenantID], u)
		}
	}

	policy := p.Location.Policy
	today := policy.At(now)
	moments := []*access.Moment{today, policy.At(today.Today().AddDays(1).Start(policy.Zone))}
	lost := map[store.TenantID][]*UnitChange{}
	for tenant, units := range held {
		if shut := shutAt(moments, units); len(shut) > 0 {
			lost[tenant] = shut
		}
	}
	return lost
}

// shutAt asks the engine about one tenant's units with and without the drastic changes.
func shutAt(moments []*access.Moment, units []*UnitChange) (shut []*UnitChange) {
	without, with := make([]access.Unit, len(units)), make([]access.Unit, len(units))
	for i, u := range units {
		if without[i] = u.ordinary(); !u.leavesTenant() {
			with[i] = u.After.EngineInput()
		}
	}
	for i, u := range units {
		differs := func(m *access.Moment) bool {
			return m.DecideOne(without, i).Outcome.Permitted() && !m.DecideOne(with, i).Outcome.Permitted()
		}
		if u.Before.OpensForTenant() && slices.ContainsFunc(moments, differs) {
			shut = append(shut, u)
		}
	}
	return shut
}
