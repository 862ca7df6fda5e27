package billing

import (
	"context"
	"fmt"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Settlement is a payment, a write-off or a reversal on a tenancy that has ended.
type Settlement struct {
	Kind         rent.Kind
	Amount       money.Amount // above zero; a reversal has none
	Reverses     int
	Note         string
	rent.Receipt        // of a payment
	Token        string // the same in two copies of one form, so that only the first is recorded
	Seen         string // what was left owing when the form was drawn; a script gives none
}

var settlementSummaries = map[rent.Kind]string{
	rent.Payment:  "Recorded a payment of %s on the former tenancy of %s",
	rent.WriteOff: "Wrote off %s on the former tenancy of %s",
	rent.Reversal: "Reversed an entry of %s on the former tenancy of %s",
}

// Settle adds to the ledger of the former tenancy with that ULID, and returns what is then left owing.
func (s *Service) Settle(ctx context.Context, actor permission.Actor, ulid string, st Settlement) (money.Amount, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (none money.Amount, err error) {
		t, at, err := tx.TenancyForUpdate(actor.Scope, ulid)
		if err != nil {
			return none, err
		}
		if !t.Ended() {
			return none, fault.New(fault.Conflict, "This move-out has been undone. Record it on the unit instead.")
		}
		var problems fault.Fields
		note := problems.Line("note", st.Note)
		entry, err := st.entry(tx, &t, at, &problems)
		if err != nil || entry.Kind == "" {
			return t.LeftOwing(), err
		}
		if err := apply.Settle(tx, &t, actor.Author, entry, note); err != nil {
			return none, err
		}
		amount := money.FromCents(max(entry.Amount.Cents(), -entry.Amount.Cents()))
		return t.LeftOwing(), tx.InsertActivity(&domain.Activity{
			CompanyID: t.CompanyID, LocationID: t.LocationID, Author: actor.Author, Topic: domain.TopicFacts,
			Summary: fmt.Sprintf(settlementSummaries[st.Kind], explain.At(at.Place()).Money(amount), t.Closing.Name),
		})
	})
}

// entry returns the zero Entry for a settlement that has already been made.
func (st Settlement) entry(tx *store.Tx, t *domain.Tenancy, at domain.Location, problems *fault.Fields) (apply.Entry, error) {
	if st.Kind == rent.Reversal {
		reversed, err := tx.LedgerEntry(t.AsUnit(), st.Reverses)
		if err != nil || reversed.Reversed {
			return apply.Entry{}, err
		}
		if !reversed.Kind.Reversible() {
			return apply.Entry{}, fault.New(fault.Conflict, "An entry of this kind cannot be reversed.")
		}
		return apply.Entry{Kind: st.Kind, Amount: reversed.Amount.Neg(), Reverses: st.Reverses}, problems.Err()
	}
	entry := apply.Entry{Kind: st.Kind, Amount: st.Amount.Neg(), Token: st.Token}
	if st.Token != "" {
		if repeat, err := tx.HasEntry(t.AsUnit(), st.Token, entry.Amount); repeat || err != nil {
			return apply.Entry{}, err
		}
	}
	if st.Kind == rent.Payment {
		entry.Receipt = checkReceipt(problems, st.Receipt, civil.Of(tx.Now, at.Policy.Zone))
	}
	switch {
	case st.Kind != rent.Payment && st.Kind != rent.WriteOff:
		problems.Add("kind", "Choose a payment or a write-off.")
	case !st.Amount.IsPositive():
		problems.Add("amount", "Enter an amount above zero.")
	case st.Amount.GreaterThan(t.LeftOwing()):
		problems.Add("amount", "That is more than is left owing, which is now %s.", at.Currency().Format(t.LeftOwing()))
	case len(st.Token) > text.MaxLength:
		problems.Add("once", "This form is damaged. Open it again.")
	case st.Seen != "" && st.Seen != t.LeftOwing().String():
		return entry, fault.Stale("The ledger", text.Changes{at.Currency().Format(t.LeftOwing()) + " is now left owing"})
	}
	return entry, problems.Err()
}
