package apply

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"hasp/internal/base/fault"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Plan is what follows from a batch. New rows have negative ids until it is committed.
type Plan struct {
	Location store.Location // as the batch leaves it
	Results  []Result       // one for each of the batch's changes, in order
	Units    []*UnitChange  // every unit that really changes, in natural order

	batch          *Batch
	locationBefore store.Location
	zones          map[store.ZoneID]store.Zone
	units          []*UnitChange // every unit in hand
	writes         []*UnitChange // Units, and those with only a new time to store
	tenants        []*tenantDraft
}

// Result is what became of one change.
type Result struct {
	Unit    *UnitChange // nil if no unit was found or made
	Refusal *fault.Error
	Dropped fact.Kinds // what it mentioned, but newer news had already settled
}

// UnitChange is one unit before and after a batch.
type UnitChange struct {
	Before, After             store.Unit
	TenantBefore, TenantAfter store.Tenant

	Changed  bool // it gets a history entry
	Named    bool // the batch spoke of it; otherwise it only follows from something else
	Created  bool
	Adopted  bool // a source took it over
	Turnover bool // a tenancy ended or began

	Entered []store.LedgerEntry // its new ledger entries

	observed      store.Observations
	observedAnew  bool
	note          string
	ledger        []rent.Entry // from the latest opening on
	newOverride   bool
	overrideEnded store.RevokeReason
}

// LosesAccess reports whether someone who could open the unit no longer can.
func (u *UnitChange) LosesAccess() bool {
	return u.Before.OpensForTenant() && (u.Turnover || !u.After.OpensForTenant())
}

// GainsAccess reports whether someone who could not open the unit now can.
func (u *UnitChange) GainsAccess() bool {
	return u.After.OpensForTenant() && (u.Turnover || !u.Before.OpensForTenant())
}

// Archives reports whether the batch archives the unit.
func (u *UnitChange) Archives() bool { return u.After.Archived() && !u.Before.Archived() }

// Where returns the changed units that pass a test, such as (*UnitChange).LosesAccess.
func (p *Plan) Where(test func(*UnitChange) bool) []*UnitChange {
	var units []*UnitChange
	for _, u := range p.Units {
		if test(u) {
			units = append(units, u)
		}
	}
	return units
}

// Tenants returns the records that the plan changes, as it leaves them.
func (p *Plan) Tenants() map[store.TenantID]store.Tenant {
	changed := make(map[store.TenantID]store.Tenant, len(p.tenants))
	for _, t := range p.tenants {
		changed[t.ID] = t.Tenant
	}
	return changed
}

// Refusal returns the first change's refusal, or nil if none was refused.
func (p *Plan) Refusal() error {
	for _, r := range p.Results {
		if r.Refusal != nil {
			return r.Refusal
		}
	}
	return nil
}

// Counts sums the plan up for a sync run's record.
func (p *Plan) Counts() store.RunCounts {
	counts := store.RunCounts{Total: len(p.Results)}
	for _, r := range p.Results {
		if r.Refusal != nil {
			counts.Refused++
		}
	}
	for _, u := range p.Units {
		switch {
		case u.Created:
			counts.Created++
		case u.Archives():
			counts.Archived++
		case u.Named:
			counts.Changed++
		}
	}
	return counts
}

// Digest differs between two plans of one batch if the units moved in between.
// A confirmation carries its preview's digest, so that nobody confirms what they did not see.
func (p *Plan) Digest() string { return digest(p.Units) }

func digest(units []*UnitChange) string {
	sum := sha256.New()
	for _, u := range units {
		fmt.Fprintln(sum, u.After.Name, u.Before.Version, u.After.Decision.Outcome)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
