// Package preview describes a plan for the person who must confirm it, whether a file or a PMS brought it.
package preview

import (
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/person"
	"hasp/internal/explain"
)

// Unit is what a plan does to one unit.
type Unit struct {
	ULID, Name                string // a new unit has no ULID until the plan is committed
	Before, After             access.Outcome
	TenantBefore, TenantAfter string
	Differences               []explain.Difference

	Created, Replaced bool
}

// Question is about a source's tenant who is not plainly the unit's sitting one.
type Question struct {
	Unit     domain.Unit
	Sitting  person.Description
	Named    person.Description
	Verdict  person.Verdict // the rule's
	Same     bool           // as the plan takes it
	Answered bool
}

// Replaces reports whether a unit passes from one tenant to another.
func Replaces(u *domain.UnitChange) bool { return u.Turnover && u.Before.Occupied && u.After.Occupied }

// Describe puts one of a plan's units in words. serials names any locks that it changes.
func Describe(plan *apply.Plan, u *domain.UnitChange, serials map[domain.LockID]string) Unit {
	before, after := plan.Snapshot(u.Before, u.TenantBefore), plan.Snapshot(&u.After, u.TenantAfter)
	before.LockSerial, after.LockSerial = serials[before.LockID], serials[after.LockID]
	if u.Created {
		// That a new unit has a name and a source goes without saying, and its tenant's details do not.
		before.Name, before.Source, before.HasEntryPoint = after.Name, after.Source, after.HasEntryPoint
		before.Occupied, before.TenantID, before.Tenant.FirstName, before.Tenant.LastName = after.Occupied, after.TenantID, after.Tenant.FirstName, after.Tenant.LastName
	}
	return Unit{
		ULID: u.After.ULID, Name: u.After.Name, Before: u.Before.Decision.Outcome, After: u.After.Decision.Outcome,
		TenantBefore: label(u.TenantBefore), TenantAfter: label(u.TenantAfter),
		Differences: explain.At(plan.Location.Place()).Differences(before, after),
		Created:     u.Created, Replaced: Replaces(u),
	}
}

func label(t *domain.Tenant) string {
	if t.ID == 0 {
		return ""
	}
	return t.Label()
}
