package ledger

import (
	"context"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/journal"
	"hasp/internal/store"
)

// Book is the money of the locations in one country.
type Book struct {
	journal.Totals
	Locations        []*domain.Location
	Debtors          []*Debtor // the largest debt first
	Rented, Rentable int       // today
}

// Debtor is an account that owed money at the end of a report's span.
type Debtor struct {
	domain.BookedEntry // its latest
	Location           string
	Ageing             journal.Ageing

	cents int64 // its balance, to sort by
}

func (b *Book) include(part *Book) {
	b.Include(&part.Totals)
	b.Locations, b.Debtors = append(b.Locations, part.Locations...), append(b.Debtors, part.Debtors...)
	b.Rented, b.Rentable = b.Rented+part.Rented, b.Rentable+part.Rentable
}

// booksOf reads a location's ledgers once, and returns a book for each span.
func booksOf(tx *store.Tx, at *domain.Location, spans ...journal.Span) (map[journal.Span]*Book, error) {
	rented, rentable, err := tx.Occupancy(at.ID)
	if err != nil {
		return nil, err
	}
	books := map[journal.Span]*Book{}
	for _, span := range spans {
		books[span] = &Book{Totals: journal.NewTotals(), Locations: []*domain.Location{at}, Rented: rented, Rentable: rentable}
	}
	return books, tx.EachLedger(at.ID, func(entries []domain.BookedEntry) {
		lines := journal.Lines(entries, at.Policy.Zone)
		for span, b := range books {
			ageing := b.Add(lines, span)
			if cents := ageing.Balance().Cents(); cents > 0 {
				b.Debtors = append(b.Debtors, &Debtor{entries[len(entries)-1], at.Name, ageing, cents})
			}
		}
	})
}

// month is a location's books for the spans that a report has unless another is asked for.
type month struct {
	location *domain.Location
	today    civil.Date
	books    map[journal.Span]*Book
}

// sumUpMonth includes tomorrow, to which a report runs once that has begun at a location further east.
func sumUpMonth(tx *store.Tx, at *domain.Location) (*month, error) {
	today := civil.Of(tx.Now, at.Policy.Zone)
	books, err := booksOf(tx, at, monthTo(today), monthTo(today.AddDays(1)))
	return &month{at, today, books}, err
}

func monthTo(last civil.Date) journal.Span {
	_, _, day := last.Parts()
	return journal.Span{From: last.AddDays(1 - day), To: last}
}

func (m *month) book(tx *store.Tx, span journal.Span) (*Book, error) {
	if b := m.books[span]; b != nil {
		return b, nil
	}
	books, err := booksOf(tx, m.location, span)
	return books[span], err
}

// Refresh sums up the month at the locations that have changed, so that no page has to.
func (s *Service) Refresh(ctx context.Context) error { return s.months.Refresh(ctx, s.db) }
