package apply

import (
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Plan is what follows from a batch, ready to be committed. New rows have negative ids until it is.
type Plan struct {
	*domain.Impact
	// SetCodes, if the caller sets it, runs in Commit once new tenants have their ids and before any code is generated.
	SetCodes func(*Gates) error

	batch          *Batch
	locationBefore domain.Location
	zones          map[domain.ZoneID]domain.Zone
	locks          map[domain.LockID]*domain.Lock
	units          []*unitDraft // every unit loaded
	changed        []*unitDraft // those of Units
	writes         []*unitDraft // changed, and those with only a new time to store
	tenants        []*tenantDraft
	reconfirmed    []*tenantDraft               // with only a new time to store
	created        map[domain.UnitID]*unitDraft // by the id that each had until it was stored
	activity       domain.ActivityID
}

// unitDraft is a unit as the batch has left it so far.
type unitDraft struct {
	domain.UnitChange

	observed        store.Observations
	enteredIn       []rent.Ledger // for each of Entered, since a transfer may then take the ledger away
	note            string
	endedOverrides  []endedOverride
	reopened        *domain.Tenancy
	reunitedWith    domain.TenantID
	observedChanged bool
	decidedAhead    bool // by a clock that has since gone back
	startsTenancy   bool
	newOverride     bool
}

// change returns nil for no unit.
func (u *unitDraft) change() *domain.UnitChange {
	if u == nil {
		return nil
	}
	return &u.UnitChange
}

// Loaded returns every unit that the plan read, changed or not. With any unit come its tenant's others.
func (p *Plan) Loaded() []*domain.UnitChange {
	units := make([]*domain.UnitChange, len(p.units))
	for i, u := range p.units {
		units[i] = u.change()
	}
	return units
}

// SetSummary words the activity entry, for a caller who needs the plan to do so. Blank lets the plan word it.
func (p *Plan) SetSummary(summary string) { p.batch.Summary = summary }

// ImpactOf passes on what a plan does, without the means to commit it.
func ImpactOf(p *Plan, err error) (*domain.Impact, error) {
	if err != nil {
		return nil, err
	}
	return p.Impact, nil
}
