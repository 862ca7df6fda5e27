package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/journal"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Report is the money of a span of days. Each country has a book of its own, so that no two currencies are added.
type Report struct {
	journal.Span
	Books []*Book
}

// Movement is a line of the journal, and where it happened.
type Movement struct {
	journal.Line
	Location string
}

// Report sums the money of one location or, given none, of all that the actor may see. The span defaults to this month so far.
func (s *Service) Report(ctx context.Context, actor permission.Actor, at domain.Location, span journal.Span) (Report, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (r Report, err error) {
		months, err := s.covered(tx, actor, at, &span)
		if err != nil {
			return r, err
		}
		r.Span = span
		for _, m := range months {
			part, err := m.book(tx, span)
			if err != nil {
				return r, err
			}
			i := slices.IndexFunc(r.Books, func(b *Book) bool { return b.Locations[0].Country == m.location.Country })
			if i < 0 {
				i, r.Books = len(r.Books), append(r.Books, &Book{Totals: journal.NewTotals()})
			}
			r.Books[i].include(part)
		}
		for _, book := range r.Books {
			slices.SortStableFunc(book.Debtors, func(a, b *Debtor) int { return cmp.Compare(b.cents, a.cents) })
		}
		return r, nil
	})
}

// Journal returns the movements that a report of the same span adds up, by day.
func (s *Service) Journal(ctx context.Context, actor permission.Actor, at domain.Location, span journal.Span) ([]Movement, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (moved []Movement, err error) {
		months, err := s.covered(tx, actor, at, &span)
		for i := 0; i < len(months) && err == nil; i++ {
			there := months[i].location
			err = tx.EachLedger(there.ID, func(entries []domain.BookedEntry) {
				for _, line := range journal.Lines(entries, there.Policy.Zone) {
					if span.Holds(line.Day) && !line.Amount.IsZero() {
						moved = append(moved, Movement{line, there.Name})
					}
				}
			})
		}
		slices.SortStableFunc(moved, func(a, b Movement) int {
			if order := cmp.Or(a.Day.DaysSince(b.Day), cmp.Compare(a.Location, b.Location), a.At.Compare(b.At)); order != 0 {
				return order
			}
			return cmp.Compare(text.SortKey(a.UnitName), text.SortKey(b.UnitName))
		})
		return moved, err
	})
}

// covered returns the locations that a report covers, and completes its span.
func (s *Service) covered(tx *store.Tx, actor permission.Actor, at domain.Location, span *journal.Span) ([]*month, error) {
	scope := actor.Scope
	if at.ID != 0 {
		if !scope.Includes(at.CompanyID, at.ID) {
			return nil, fault.Missing("location")
		}
		scope = at.Scope()
	}
	locations, err := tx.LocationRevisions(scope)
	if err != nil {
		return nil, err
	}
	months, err := s.months.Of(tx, locations)
	var today civil.Date
	for _, m := range months {
		if m.today.After(today) {
			today = m.today
		}
	}
	span.To = cmp.Or(span.To, today, civil.Of(tx.Now, time.UTC))
	if span.From = cmp.Or(span.From, monthTo(span.To).From); err == nil && span.From.After(span.To) {
		err = fault.Field("from", "The first day, %s, is after the last, %s.", span.From, span.To)
	}
	return months, err
}

// Deposit returns one of a location's deposits.
func (s *Service) Deposit(ctx context.Context, actor permission.Actor, at domain.Location, ulid string) (domain.Deposit, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (domain.Deposit, error) {
		if !actor.Scope.Includes(at.CompanyID, at.ID) {
			return domain.Deposit{}, fault.Missing("deposit")
		}
		return tx.Deposit(at.ID, ulid)
	})
}

// Deposits returns a page of a location's deposits, newest first.
func (s *Service) Deposits(ctx context.Context, actor permission.Actor, at domain.Location, page domain.Page) ([]domain.Deposit, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]domain.Deposit, error) {
		if !actor.Scope.Includes(at.CompanyID, at.ID) {
			return nil, nil
		}
		return tx.Deposits(at.ID, page)
	})
}
