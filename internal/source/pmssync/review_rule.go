package pmssync

import (
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// needsReview reports whether the change archives the unit or sets its tenant back
// in a way that rent falling due does not.
func needsReview(u *domain.UnitChange) bool {
	if u.Created || u.Before.Archived() || !u.Before.Occupied {
		return u.Archives()
	}
	before, after := u.Before.Facts, u.After.Facts
	return leavesTenant(u) || after.MoveIn.After(before.MoveIn) || movesPaidThroughBack(u) ||
		after.Lockout && !before.Lockout || after.Auction && !before.Auction ||
		after.Unrentable && !before.Unrentable || before.LockExempt && !after.LockExempt
}

func leavesTenant(u *domain.UnitChange) bool {
	return u.Archives() || u.Turnover || u.Before.TenantID != 0 && u.After.TenantID == 0
}

// With no date a balance never denies, so any date is a step back from none.
func movesPaidThroughBack(u *domain.UnitChange) bool {
	before, after := u.Before.PaidThrough, u.After.PaidThrough
	return !after.IsZero() && (before.IsZero() || after.Before(before))
}

// blanksDate reports whether a sitting tenant loses their paid-through date, without which no balance denies them.
func blanksDate(u *domain.UnitChange) bool {
	return u.Before.TenantID != 0 && !leavesTenant(u) && !u.Before.PaidThrough.IsZero() && u.After.PaidThrough.IsZero()
}

// blanksDateUnpaid leaves out a change that also settles the debt, since a payment must not wait.
func blanksDateUnpaid(u *domain.UnitChange) bool {
	return blanksDate(u) && (u.After.Balance.IsPositive() || !u.Before.Balance.IsPositive())
}

// withRoutineChanges returns the unit as it would be if only rent had fallen due or been paid.
func withRoutineChanges(u *domain.UnitChange) access.Unit {
	if !needsReview(u) {
		return u.After.EngineInput()
	}
	unit := u.Before.EngineInput()
	if !leavesTenant(u) {
		unit.Balance = u.After.Balance
		if !movesPaidThroughBack(u) {
			unit.PaidThrough = u.After.PaidThrough
		}
	}
	return unit
}

// cutOff returns, for each tenant, the units that the plan's suspect changes would stop them opening, now or by tomorrow.
func cutOff(p *apply.Plan, now time.Time) map[domain.TenantID][]*domain.UnitChange {
	held := map[domain.TenantID][]*domain.UnitChange{}
	for _, u := range p.Where(needsReview) {
		held[u.Before.TenantID] = nil
	}
	delete(held, 0)
	for _, u := range p.Loaded() {
		if _, concerned := held[u.Before.TenantID]; concerned && !u.Before.Archived() {
			held[u.Before.TenantID] = append(held[u.Before.TenantID], u)
		}
	}

	policy := p.Location.Policy
	today := policy.At(now)
	moments := []*access.Moment{today, policy.At(today.Today().AddDays(1).Start(policy.Zone))}
	lost := map[domain.TenantID][]*domain.UnitChange{}
	for tenant, units := range held {
		if shut := shutAt(moments, units); len(shut) > 0 {
			lost[tenant] = shut
		}
	}
	return lost
}

// shutAt asks the engine about one tenant's units with and without the changes that need review.
func shutAt(moments []*access.Moment, units []*domain.UnitChange) (shut []*domain.UnitChange) {
	without, with := make([]access.Unit, len(units)), make([]access.Unit, len(units))
	for i, u := range units {
		if without[i] = withRoutineChanges(u); !leavesTenant(u) {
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
