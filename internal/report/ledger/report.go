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

// Book is the money of the locations in one country.
type Book struct {
	journal.Totals
	Locations        []domain.Location
	Debtors          []Debtor // the largest debt first
	Rented, Rentable int      // today
}

// Debtor is an account that owed money at the end of a report's span.
type Debtor struct {
	domain.BookedEntry // its latest
	Location           string
	Ageing             journal.Ageing
}

// Movement is a line of the journal, and where it happened.
type Movement struct {
	journal.Line
	Location string
}

// Report sums the money of one location or, given none, of all that the actor may see. The span defaults to this month so far.
func (s *Service) Report(ctx context.Context, actor permission.Actor, at domain.Location, span journal.Span) (Report, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (r Report, err error) {
		locations, err := covered(tx, actor, at, &span)
		r.Span = span
		for n := 0; n < len(locations) && err == nil; n++ {
			i := slices.IndexFunc(r.Books, func(b *Book) bool { return b.Locations[0].Country == locations[n].Country })
			if i < 0 {
				i, r.Books = len(r.Books), append(r.Books, &Book{Totals: journal.NewTotals()})
			}
			err = r.Books[i].add(tx, locations[n], span)
		}
		for _, book := range r.Books {
			slices.SortStableFunc(book.Debtors, func(a, b Debtor) int { return cmp.Compare(b.Ageing.Balance().Cents(), a.Ageing.Balance().Cents()) })
		}
		return r, err
	})
}

func (b *Book) add(tx *store.Tx, at domain.Location, span journal.Span) error {
	rented, rentable, err := tx.Occupancy(at.ID)
	if err != nil {
		return err
	}
	b.Locations, b.Rented, b.Rentable = append(b.Locations, at), b.Rented+rented, b.Rentable+rentable
	return tx.EachLedger(at.ID, func(entries []domain.BookedEntry) {
		if ageing := b.Add(journal.Lines(entries, at.Policy.Zone), span); ageing.Balance().IsPositive() {
			b.Debtors = append(b.Debtors, Debtor{entries[len(entries)-1], at.Name, ageing})
		}
	})
}

// Journal returns the movements that a report of the same span adds up, by day.
func (s *Service) Journal(ctx context.Context, actor permission.Actor, at domain.Location, span journal.Span) ([]Movement, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (moved []Movement, err error) {
		locations, err := covered(tx, actor, at, &span)
		for i := 0; i < len(locations) && err == nil; i++ {
			err = tx.EachLedger(locations[i].ID, func(entries []domain.BookedEntry) {
				for _, line := range journal.Lines(entries, locations[i].Policy.Zone) {
					if span.Holds(line.Day) && !line.Amount.IsZero() {
						moved = append(moved, Movement{line, locations[i].Name})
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
func covered(tx *store.Tx, actor permission.Actor, at domain.Location, span *journal.Span) (locations []domain.Location, err error) {
	if at.ID == 0 {
		locations, err = tx.Locations(actor.Scope, domain.Page{})
	} else if at, err = tx.Location(actor.Scope, at.ULID); err == nil {
		locations = append(locations, at)
	}
	var today civil.Date
	for _, l := range locations {
		if there := civil.Of(tx.Now, l.Policy.Zone); there.After(today) {
			today = there
		}
	}
	span.To = cmp.Or(span.To, today, civil.Of(tx.Now, time.UTC))
	_, _, day := span.To.Parts()
	if span.From = cmp.Or(span.From, span.To.AddDays(1-day)); err == nil && span.From.After(span.To) {
		err = fault.Field("from", "The first day, %s, is after the last, %s.", span.From, span.To)
	}
	return locations, err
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
