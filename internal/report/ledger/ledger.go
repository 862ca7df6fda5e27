// Package ledger reads a tenancy's money, and what it means for access.
package ledger

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/report/kept"
	"hasp/internal/store"
)

// Service reads ledgers on behalf of an actor.
type Service struct {
	db     *store.DB
	months *kept.Cache[*month]
}

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db, kept.New(sumUpMonth)} }

// Statement is a unit's money, and what it means for access.
type Statement struct {
	Account  rent.Account
	Entries  []domain.LedgerEntry // one page, newest first
	Forecast forecast.Forecast
	// Payments are the least that restore access or, if the unit opens now, that put off its next loss.
	Payments []domain.Payment
	// Last is the tenancy whose end can be undone, if there is one, and LastTenant is whose it was.
	Last       domain.Tenancy
	LastTenant domain.Tenant
}

// DefaultPayment returns what a tenant is likeliest to pay: what they owe, or else one period's rent.
func (st Statement) DefaultPayment() money.Amount {
	if st.Account.Balance.IsPositive() {
		return st.Account.Balance
	}
	return st.Account.Schedule.Rent
}

// Statement returns a unit's money, with a page of its ledger.
func (s *Service) Statement(ctx context.Context, actor permission.Actor, ulid string, page domain.Page) (Statement, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (st Statement, err error) {
		unit, err := tx.Unit(actor.Scope, ulid)
		if err != nil {
			return st, err
		}
		if st.Last, err = tx.UndoableTenancy(&unit); err == nil && st.Last.TenantID != 0 {
			st.LastTenant, err = tx.TenantByID(st.Last.TenantID)
		}
		if err != nil && !fault.Is(err, fault.Conflict) {
			return st, err
		}
		if st.Account, err = tx.Account(&unit); err != nil {
			return st, err
		}
		last := unit.Billing.Ledger.Entries - (page.Number-1)*page.Size
		if st.Entries, err = tx.LedgerEntries(&unit, last-page.Size+1, last); err != nil {
			return st, err
		}
		household, err := tx.HouseholdOf(unit)
		if err != nil {
			return st, err
		}
		at := tx.Now
		if st.Forecast = household.Forecast(at); unit.OpensForTenant() && st.Forecast.Loss.Coming() {
			at = st.Forecast.Loss.At
		}
		st.Payments, err = household.PaymentsToOpen(tx.Account, at)
		return st, err
	})
}

// Entry returns the entry with that number in the ledger of a unit's tenancy.
func (s *Service) Entry(ctx context.Context, actor permission.Actor, ulid string, number int) (domain.LedgerEntry, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (domain.LedgerEntry, error) {
		unit, err := tx.Unit(actor.Scope, ulid)
		if err != nil {
			return domain.LedgerEntry{}, err
		}
		return tx.LedgerEntry(&unit, number)
	})
}
