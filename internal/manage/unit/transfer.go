package unit

import (
	"cmp"
	"context"
	"fmt"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxOverlapDays is the longest that a transfer keeps both units open.
const MaxOverlapDays = 60

// Transfer moves a tenant to an empty unit at the same location, with their balance, date and rent.
type Transfer struct {
	To      string       // the new unit's name
	LastDay civil.Date   // on which the old unit still opens
	Rent    money.Amount // in place of the old rent, unless zero
}

// PreviewTransfer returns what a transfer would do. Its results are the old unit and the new.
func (s *Service) PreviewTransfer(ctx context.Context, actor permission.Actor, ulid string, t Transfer) (*domain.Impact, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*domain.Impact, error) {
		return apply.ImpactOf(t.plan(tx, actor, ulid, Seen{}))
	})
}

// Transfer carries a transfer out.
func (s *Service) Transfer(ctx context.Context, actor permission.Actor, ulid string, t Transfer, seen Seen) (*domain.Impact, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*domain.Impact, error) {
		plan, err := t.plan(tx, actor, ulid, seen)
		if err == nil {
			err = plan.RequireConfirmed(seen.Warning)
		}
		if err != nil {
			return nil, err
		}
		return plan.Impact, plan.Commit(tx)
	})
}

func (t Transfer) plan(tx *store.Tx, actor permission.Actor, ulid string, seen Seen) (*apply.Plan, error) {
	stored, at, err := tx.UnitForUpdate(actor.Scope, ulid)
	if err != nil {
		return nil, err
	}
	// An empty change brings in any rent that fell due a moment ago.
	batch := apply.Batch{Location: at.ID, Author: actor.Author, Changes: []apply.Change{{Unit: stored.ID}}}
	plan, err := apply.Preview(tx, batch)
	if err != nil {
		return nil, err
	}
	from, today := &plan.Results[0].Unit.After, civil.Of(tx.Now, at.Policy.Zone)
	if err := Transferable(from); err != nil {
		return nil, err
	}
	if err := seen.Current(tx, &stored, at); err != nil {
		return nil, err
	}
	to, err := t.check(tx, at, today)
	if err != nil {
		return nil, err
	}

	if err := checkOpen(tx, at, from); err != nil {
		return nil, err
	}
	// The account itself moves, so that its earlier entries can still be reversed.
	account := from.Billing
	account.Ledger.Unit, account.Ledger.Number = cmp.Or(account.Ledger.Unit, int64(from.ID)), cmp.Or(account.Ledger.Number, stored.Version+1)
	leaving := &apply.Billing{Resume: fact.Set(domain.Billing{LastDay: t.LastDay, Follows: account.Ledger.Account()})}
	arriving := &apply.Billing{Resume: fact.Set(account)}
	if period := from.Billing.Rent.Latest().Period; period != "" && !t.Rent.IsZero() {
		arriving.Terms = fact.Set(rent.Terms{Rent: t.Rent, Period: period})
	}
	batch.Summary = fmt.Sprintf("Transferred the tenant of %s to %s", from.Name, to.Name)
	batch.Changes = []apply.Change{
		{Unit: from.ID, Billing: leaving, Note: "Transferred to " + to.Name, ClearOverrides: true, Update: fact.Update{
			Balance: fact.Clear[money.Amount](), LockExempt: fact.Set(false),
		}},
		{Unit: to.ID, Billing: arriving, Note: "Transferred from " + from.Name, Tenant: fact.Set(apply.Tenant{ID: from.TenantID}), Update: fact.Update{
			Occupied: fact.Set(true), MoveIn: fact.Set(arrival(from.MoveIn, today)), LockExempt: fact.Set(from.LockExempt),
			Balance: fact.Set(from.Balance), PaidThrough: fact.Set(from.PaidThrough),
		}},
	}
	if plan, err = apply.Preview(tx, batch); err != nil {
		return nil, err
	}
	return plan, plan.Refusal()
}

// checkOpen refuses to move a tenant whom the engine keeps out, or would but for an override, which stays behind.
func checkOpen(tx *store.Tx, at domain.Location, from *domain.Unit) error {
	household, err := tx.HouseholdOf(*from)
	if err != nil {
		return err
	}
	inputs := household.Inputs()
	inputs[household.Subject] = from.EngineInput()
	inputs[household.Subject].Override, inputs[household.Subject].HasUnitLock = access.Override{}, true
	inputs[household.Subject].Unrentable = false // a damaged unit is a reason to move
	if outcome := at.Policy.At(tx.Now).DecideOne(inputs, household.Subject).Outcome; outcome.LockedOut() {
		return fault.New(fault.Conflict, "By its facts %s is %s, and a transfer would open it. Settle that first.", from.Name, explain.Phrase(outcome))
	}
	return nil
}

// arrival keeps a lease that has not begun from beginning early.
func arrival(moveIn, today civil.Date) civil.Date {
	if moveIn.After(today) {
		return moveIn
	}
	return today
}

// Transferable says why a unit's tenant cannot be transferred, if they cannot.
func Transferable(u *domain.Unit) error {
	switch {
	case u.Source.Type != domain.Standalone:
		return fault.New(fault.Conflict, "%s is not kept in Hasp. Make the transfer at its source.", u.Name)
	case u.Archived() || !u.Occupied || u.TenantID == 0:
		return fault.New(fault.Conflict, "%s has no tenant to transfer.", u.Name)
	case !u.Billing.LastDay.IsZero():
		return fault.New(fault.Conflict, "The tenant of %s has already been transferred.", u.Name)
	case u.Auction || u.Lockout || u.Override.Locks():
		return fault.New(fault.Conflict, "%s is in auction, flagged or locked out by a manager, and a transfer would leave that behind. Clear it first.", u.Name)
	}
	return nil
}

// check returns the unit that the tenant is moving to.
func (t Transfer) check(tx *store.Tx, at domain.Location, today civil.Date) (to domain.Unit, err error) {
	named, err := tx.UnitsNamed(at.ID, t.To)
	if err != nil {
		return to, err
	}
	for _, u := range named {
		if !u.Archived() && (to.ID == 0 || u.Source.Type == domain.Standalone) {
			to = u
		}
	}
	var problems fault.Fields
	switch {
	case to.ID == 0:
		problems.Add("to", "Give the name of an empty unit at %s.", at.Name)
	case to.Source.Type != domain.Standalone:
		problems.Add("to", "%s is not kept in Hasp.", to.Name)
	case to.Occupied:
		problems.Add("to", "%s is rented.", to.Name)
	case to.Unrentable || to.Auction:
		problems.Add("to", "%s is flagged as unrentable or for auction.", to.Name)
	}
	if ahead := t.LastDay.DaysSince(today); ahead < 0 || ahead > MaxOverlapDays {
		problems.Add("last_day", "Choose today, or one of the next %d days.", MaxOverlapDays)
	}
	if t.Rent.IsNegative() {
		problems.Add("rent", "The rent must be more than zero.")
	}
	return to, problems.Err()
}

// Stay keeps a tenant in the unit that they were transferred out of, as well as in the new one.
func Stay() Action {
	return fixed(domain.TopicFacts, "Kept the tenant in %s", apply.Change{Billing: &apply.Billing{Stay: true}})
}
