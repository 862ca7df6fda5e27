package billing

import (
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service does what concerns the money of a whole location.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Rented returns a location's rented units whose money Hasp keeps, in natural order.
func (s *Service) Rented(ctx context.Context, actor permission.Actor, at domain.Location) ([]domain.ListedUnit, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) ([]domain.ListedUnit, error) {
		rented, _, err := standalone(tx, actor, at)
		return rented, err
	})
}

// standalone returns a location's standalone units: those that take money, and the rest.
func standalone(tx *store.Tx, actor permission.Actor, at domain.Location) (rented, rest []domain.ListedUnit, err error) {
	units, err := tx.ListUnits(actor.Scope, domain.UnitFilter{Location: at.ID, Source: domain.Standalone}, domain.ByName, domain.Page{})
	rented = units[:0]
	for i := range units {
		if takesMoney(&units[i].Unit) == nil {
			rented = append(rented, units[i])
		} else {
			rest = append(rest, units[i])
		}
	}
	return rented, rest, err
}

// MaxDaysToPay is the longest that a late fee can wait.
const MaxDaysToPay = 90

// SetLateFee gives a location a late fee or, with neither an amount nor a percentage, none.
func (s *Service) SetLateFee(ctx context.Context, actor permission.Actor, locationULID string, fee rent.LateFee) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		at, err := tx.LocationForUpdate(actor.Scope, locationULID)
		switch {
		case err != nil:
			return err
		case fee.Flat.IsNegative():
			return fault.Field("flat", "A fee cannot be below zero.")
		case fee.Percent < 0:
			return fault.Field("percent", "A fee cannot be below zero.")
		case fee.Flat.IsZero() && fee.Percent == 0:
			fee = rent.LateFee{}
		case fee.Days < 1 || fee.Days > MaxDaysToPay:
			return fault.Field("days", "Enter a whole number of days, from 1 to %d.", MaxDaysToPay)
		}
		_, err = apply.Run(tx, apply.Batch{
			Location: at.ID, Author: actor.Author, LateFee: fact.Set(fee), Topic: domain.TopicPolicy, AlwaysLog: !fee.Equal(at.LateFee),
			Summary: "Set the late fee to " + explain.At(at.Place()).LateFee(fee),
		})
		return err
	})
}
