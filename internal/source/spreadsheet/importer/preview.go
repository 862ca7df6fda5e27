package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/preview"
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
	Rents     int `json:"rents"` // that the file would start or change, if it is asked to
}

// Unit is what an import does to one unit.
type Unit = preview.Unit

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
	Replaced Group = preview.Replaces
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

func (p *Preview) describe(u *domain.UnitChange) Unit { return preview.Describe(p.plan, u, p.serials) }
