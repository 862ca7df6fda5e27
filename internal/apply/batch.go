// Package apply is the only writer of facts, overrides and decisions.
//
// Every source produces a Batch. Preview reads the rows that it concerns and works out,
// purely, what would follow; Run also commits that plan, in the caller's transaction.
// Callers check permissions. This package checks ownership and the order of updates.
package apply

import (
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Batch is everything that one author changes at one location at one time.
type Batch struct {
	Location domain.LocationID
	Author   domain.Author
	Source   domain.Source // who is speaking; the zero Source is staff

	// ObservedAt is when the fetch began or the event happened. Leave it zero for
	// a change made this moment, which is never stale.
	ObservedAt time.Time

	Changes []Change
	Tenants []TenantChange
	Policy  fact.Value[access.Policy]
	LateFee fact.Value[rent.LateFee]

	// Roster says that Changes is all that a PMS has. Its other units are archived.
	Roster bool
	// Asked says that a manager saw a preview. A tenant of whom the rule is unsure, and for whom
	// there is no SamePerson, is then someone else. Without it they are kept in doubt.
	Asked bool
	// DecideAll decides the whole location again, as after a change to its gates.
	DecideAll bool
	// EntryPointsBefore, with DecideAll, is what they were before this transaction changed them.
	EntryPointsBefore fact.Value[[]domain.EntryPoint]

	// Supposing is hardware that is not stored, for a preview that must not hold up the writer. It cannot be committed.
	Supposing *Hardware
	// Disconnect releases a PMS's or partner's units and tenants to staff, and refuses its later writes.
	Disconnect domain.SourceType
	// Connect lets Source write here from now on. For a PMS, Reads is what its sweeps read.
	Connect bool
	Reads   fact.Kinds

	// Topic and Summary word the activity entry. There is one if anything changed, or if AlwaysLog.
	// With no Summary, the plan says what it changed.
	Topic     domain.Topic
	Summary   string
	AlwaysLog bool
}

// Change is an update to one unit. One that mentions nothing only decides it again.
type Change struct {
	// The unit is found by Unit, else by the source's ExternalID, else by Name.
	// A PMS or partner that gives both Unit and ExternalID pairs the two.
	Unit       domain.UnitID
	ExternalID string
	Name       fact.Value[string]

	// Listed, when true, creates or restores the unit. When false it archives it.
	Listed fact.Value[bool]
	// OnlyNew refuses the change if the id, or for staff the name, is taken.
	OnlyNew bool

	fact.Update
	Tenant fact.Value[Tenant] // cleared on an occupied unit, it loses the link (step 4b)
	// SamePerson is a manager's word on whether Tenant is the sitting tenant, and overrules
	// the rule. From staff, with no Tenant, it settles the unit's Doubt.
	SamePerson fact.Value[bool]
	// OnlyFor drops the tenancy's facts unless the unit still has this tenancy.
	OnlyFor Tenancy

	// These are Hasp's own, and can be changed on any unit.
	Zone           fact.Value[domain.ZoneID]
	Size           fact.Value[string]
	Lock           fact.Value[domain.LockID]
	Override       fact.Value[access.Override] // laid over the unit's; cleared, it removes the one in force
	ClearOverrides bool                        // removes those under that one too

	Reopen  *domain.Tenancy // undoes the end of this tenancy, whose facts the change gives again
	Billing *Billing        // nil for most changes; it needs Unit, unless it makes the unit

	Note string // kept in the unit's history, and with a new override
}

// Tenant says who holds a unit: a record on file, someone that the source has an id for, or someone new.
type Tenant struct {
	ID         domain.TenantID
	ExternalID string
	Group      string // new people in one batch who share a Group share a record
	Unlisted   bool   // the source names them, but its own roster leaves them out (step 4b)
	fact.Details
}

// Tenancy is how a source identifies one tenant's stay. Either part may be unknown.
type Tenancy struct{ PMSTenantID, LedgerID string }

// TenantChange corrects a tenant's record, or merges it into another.
type TenantChange struct {
	Tenant domain.TenantID
	fact.Details
	ExternalID fact.Value[string]
	MergeInto  domain.TenantID
}

// Stable codes of the refusals that the apply line gives.
const (
	CodePullOwned     = "pull_owned"
	CodePushOwned     = "push_owned"
	CodeDisconnected  = "source_disconnected"
	CodeUnknownUnit   = "unknown_unit"
	CodeNameTaken     = "unit_name_conflict"
	CodeUnitIDTaken   = "external_unit_id_conflict"
	CodeTenantIDTaken = "external_tenant_id_conflict"
	CodeArchived      = "unit_archived"
)

// Preview returns what a batch would do, and writes nothing. It works in a read.
func Preview(tx *store.Tx, batch Batch) (*Plan, error) {
	if batch.Source.Type == "" {
		batch.Source.Type = domain.Standalone
	}
	if err := tx.LockLocation(batch.Location); err != nil {
		return nil, err
	}
	current, err := load(tx, &batch)
	if err != nil {
		return nil, err
	}
	current.suppose(batch.Supposing)
	if err := current.loadLedgers(tx, &batch); err != nil {
		return nil, err
	}
	return plan(current, &batch, tx.Now)
}

// Run plans a batch and commits it. A refused change is reported in its Result and the rest apply.
func Run(tx *store.Tx, batch Batch) (*Plan, error) {
	p, err := Preview(tx, batch)
	if err != nil {
		return nil, err
	}
	return p, p.Commit(tx)
}

// RunWhole is Run that fails, writing nothing, if any change is refused.
func RunWhole(tx *store.Tx, batch Batch) (*Plan, error) {
	p, err := Preview(tx, batch)
	if err == nil {
		err = p.Refusal()
	}
	if err != nil {
		return nil, err
	}
	return p, p.Commit(tx)
}
