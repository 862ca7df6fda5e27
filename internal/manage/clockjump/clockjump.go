// Package clockjump lets a manager take back what a clock did while it ran ahead.
// Hasp cannot know which of two readings was right, so it undoes nothing unasked.
package clockjump

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const note = "Taken back, because the server's clock had run ahead."

// Service reviews and settles jumps.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Review is what happened ahead of time at a location, as far as it still stands.
type Review struct {
	domain.ClockJump
	Location  domain.Location
	Charges   []Charge
	Overrides []Override
	Vacated   []domain.Unit // these are not taken back
}

// Charge is one unit's rent for periods that have not begun.
type Charge struct {
	Unit    domain.Unit
	Periods int
	From    civil.Date
	Amount  money.Amount
}

// Override is one that ran out before its time.
type Override struct {
	Unit domain.Unit
	domain.Override
}

// Digest names what there is to take back, so that nobody takes back what they did not see.
func (r *Review) Digest() string {
	var all strings.Builder
	for _, c := range r.Charges {
		fmt.Fprintln(&all, c.Unit.ID, c.Periods, c.Amount)
	}
	for _, o := range r.Overrides {
		fmt.Fprintln(&all, o.UnitID, o.Kind, o.Until.Unix())
	}
	return crypt.Hash(all.String())
}

// Review returns the jump that waits at a location. Its ClockJump is zero if there is none.
func (s *Service) Review(ctx context.Context, actor permission.Actor, locationULID string) (*Review, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Review, error) { return review(tx, actor, locationULID) })
}

func review(tx *store.Tx, actor permission.Actor, locationULID string) (r *Review, err error) {
	r = &Review{}
	if r.Location, err = tx.LocationForUpdate(actor.Scope, locationULID); err != nil {
		return nil, err
	}
	if r.ClockJump, err = tx.ClockJump(r.Location.ID); err != nil || r.LocationID == 0 {
		return r, err
	}
	if r.Charges, err = earlyCharges(tx, r.Location); err != nil {
		return nil, err
	}
	ended, err := tx.OverridesEndedEarly(r.Location.ID)
	r.Overrides = make([]Override, len(ended))
	for i := 0; i < len(ended) && err == nil; i++ {
		r.Overrides[i].Override = ended[i]
		r.Overrides[i].Unit, err = tx.UnitByID(ended[i].UnitID)
	}
	if err == nil {
		r.Vacated, err = tx.UnitsVacatedAhead(r.Location.ID)
	}
	return r, err
}

func earlyCharges(tx *store.Tx, at domain.Location) (charges []Charge, err error) {
	units, err := tx.LiveUnitsAt(at.ID)
	for _, unit := range units {
		if unit.Source.Type != domain.Standalone || unit.Billing.Ledger.Entries == 0 {
			continue
		}
		entries, err := tx.WholeLedger(&unit)
		if err != nil {
			return nil, err
		}
		account := rent.Account{Entries: entries}
		early := account.ChargedEarly(civil.Of(tx.Now, at.Policy.Zone))
		if len(early) == 0 {
			continue
		}
		charge := Charge{Unit: unit, From: early[0].From}
		for _, e := range early {
			if !e.Reversed {
				charge.Periods, charge.Amount = charge.Periods+1, charge.Amount.Add(e.Amount)
			}
		}
		if charge.Periods > 0 {
			charges = append(charges, charge)
		}
	}
	slices.SortFunc(charges, func(a, b Charge) int { return strings.Compare(text.SortKey(a.Unit.Name), text.SortKey(b.Unit.Name)) })
	return charges, err
}

// TakeBack reverses the early rent and sets the overrides again, if they are what the digest stood for.
func (s *Service) TakeBack(ctx context.Context, actor permission.Actor, locationULID, digest string) error {
	return s.settle(ctx, actor, locationULID, "Took back what the clock did ahead of time", func(tx *store.Tx, r *Review) error {
		if digest != r.Digest() {
			return fault.New(fault.Conflict, "This is no longer what you were shown. Check it again, and then confirm.")
		}
		batch := apply.Batch{Location: r.Location.ID, Author: actor.Author}
		for _, c := range r.Charges {
			batch.Changes = append(batch.Changes, apply.Change{Unit: c.Unit.ID, Billing: &apply.Billing{TakeBackEarly: true}, Note: note})
		}
		_, err := apply.RunWhole(tx, batch)
		// One at a time, since a unit may have had one laid over another.
		for i := 0; i < len(r.Overrides) && err == nil; i++ {
			o := r.Overrides[i]
			batch.Changes = []apply.Change{{Unit: o.UnitID, Override: fact.Set(o.Override.Override), Note: o.Note}}
			_, err = apply.RunWhole(tx, batch)
		}
		return err
	})
}

// Leave closes a jump, and changes nothing.
func (s *Service) Leave(ctx context.Context, actor permission.Actor, locationULID string) error {
	return s.settle(ctx, actor, locationULID, "Left things as they were after the clock jumped", func(*store.Tx, *Review) error { return nil })
}

func (s *Service) settle(ctx context.Context, actor permission.Actor, locationULID, summary string, act func(*store.Tx, *Review) error) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		r, err := review(tx, actor, locationULID)
		if err != nil {
			return err
		}
		if r.LocationID == 0 {
			return fault.New(fault.Conflict, "Someone has already dealt with this.")
		}
		if err := act(tx, r); err != nil {
			return err
		}
		activity := domain.Activity{CompanyID: r.Location.CompanyID, LocationID: r.Location.ID, Author: actor.Author, Topic: domain.TopicFacts, Summary: summary}
		return cmp.Or(tx.DeleteClockJump(r.Location.ID), tx.InsertActivity(&activity))
	})
}
