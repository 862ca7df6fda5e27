package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/internal/source/spreadsheet/rentroll"
)

// Preview is what importing a file does. If it has Problems, it says nothing else of the units.
type Preview struct {
	Location  domain.Location
	Roll      *rentroll.Roll
	Problems  []rentroll.Remark // the roll's, and those that the location's units and locks raise
	Warnings  []rentroll.Remark
	LeftAlone []rentroll.Remark // rows whose facts belong to a PMS or a partner
	Questions []Question        // the unsure first
	Totals    Totals
	Digest    string // changes if the units, the mapping or the answers do

	plan    *apply.Plan
	serials map[domain.LockID]string
}

// Totals counts what an import does.
type Totals struct {
	Rows      int `json:"rows"`
	Created   int `json:"created"`
	Changed   int `json:"changed"` // includes units outside the file that follow from it
	Unchanged int `json:"unchanged"`
	NewDenied int `json:"new_denied"`
	Gaining   int `json:"gaining"`
	Losing    int `json:"losing"`
	Replaced  int `json:"replaced"` // units that pass from one tenant to another
	NewZones  int `json:"new_zones"`
	NewLocks  int `json:"new_locks"`
	LeftAlone int `json:"left_alone"`
}

// Unit is what an import does to one unit.
type Unit struct {
	ULID, Name                string // a new unit has no ULID until it is imported
	Before, After             access.Outcome
	TenantBefore, TenantAfter string
	Differences               []explain.Difference

	Created, Replaced bool
}

// Group picks some of the units that an import changes.
type Group func(*domain.UnitChange) bool

// The groups that a preview shows.
var (
	Created   Group = func(u *domain.UnitChange) bool { return u.Created }
	Changed   Group = func(u *domain.UnitChange) bool { return !u.Created }
	NewDenied Group = func(u *domain.UnitChange) bool {
		return u.Created && u.After.Decision.Outcome.State() == access.StateDenied
	}
	Gaining  Group = (*domain.UnitChange).GainsAccess
	Losing   Group = (*domain.UnitChange).LosesAccess
	Replaced Group = func(u *domain.UnitChange) bool { return u.Turnover && u.Before.Occupied && u.After.Occupied }
)

func newPreview(req Request, roll *rentroll.Roll) *Preview {
	return &Preview{
		Location: req.Location, Roll: roll, Problems: slices.Clone(roll.Problems), Warnings: slices.Clone(roll.Warnings),
		serials: map[domain.LockID]string{},
	}
}

func (p *Preview) sumUp(req Request) {
	size := func(group Group) int { return len(p.plan.Where(group)) }
	t := &p.Totals
	t.Rows, t.LeftAlone, t.NewDenied = len(p.Roll.Rows), len(p.LeftAlone), size(NewDenied)
	t.Created, t.Changed, t.Gaining, t.Losing, t.Replaced = size(Created), size(Changed), size(Gaining), size(Losing), size(Replaced)
	t.Unchanged = t.Rows - size(func(u *domain.UnitChange) bool { return u.Named })
	sum := sha256.Sum256([]byte(p.plan.Digest() + encode(req.Mapping) + encode(req.Answers)))
	p.Digest = hex.EncodeToString(sum[:12])
}

// Units yields a group's units in natural order.
func (p *Preview) Units(group Group) iter.Seq[Unit] {
	return func(yield func(Unit) bool) {
		if p.plan == nil {
			return
		}
		for _, u := range p.plan.Units {
			if group(u) && !yield(p.describe(u)) {
				return
			}
		}
	}
}

// Slice returns a run of a group's units, by position.
func (p *Preview) Slice(group Group, from, to int) (units []Unit) {
	all := p.plan.Where(group)
	for _, u := range all[min(from, len(all)):min(to, len(all))] {
		units = append(units, p.describe(u))
	}
	return units
}

func (p *Preview) describe(u *domain.UnitChange) Unit {
	return Unit{
		ULID: u.After.ULID, Name: u.After.Name, Before: u.Before.Decision.Outcome, After: u.After.Decision.Outcome,
		TenantBefore: label(u.TenantBefore), TenantAfter: label(u.TenantAfter), Differences: p.differences(u),
		Created: u.Created, Replaced: Replaced(u),
	}
}

func label(t domain.Tenant) string {
	if t.ID == 0 {
		return ""
	}
	return t.Label()
}

func (p *Preview) differences(u *domain.UnitChange) []explain.Difference {
	before, after := p.plan.Snapshot(&u.Before, u.TenantBefore), p.plan.Snapshot(&u.After, u.TenantAfter)
	before.LockSerial, after.LockSerial = p.serials[before.LockID], p.serials[after.LockID]
	if u.Created {
		// That a new unit has a name and a source goes without saying, and its tenant's details do not.
		before.Name, before.Source, before.HasEntryPoint = after.Name, after.Source, after.HasEntryPoint
		before.Occupied, before.TenantID, before.Tenant.FirstName, before.Tenant.LastName = after.Occupied, after.TenantID, after.Tenant.FirstName, after.Tenant.LastName
	}
	return explain.At(p.Location.Place()).Differences(before, after)
}
