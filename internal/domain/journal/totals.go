package journal

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/rent"
)

// Span is a run of days, with both ends.
type Span struct{ From, To civil.Date }

// Holds reports whether a day is in the span.
func (s Span) Holds(day civil.Date) bool { return !day.Before(s.From) && !day.After(s.To) }

// Totals sums ledgers over a span. Opening, Moved, Paid and Returned add up to Closing, and so does Ageing.
type Totals struct {
	Opening  money.Amount
	Moved    map[rent.Kind]money.Amount // all but payments, less what was reversed
	Paid     map[rent.Method]money.Amount
	Returned money.Amount // payments that were reversed
	Closing  money.Amount
	Ageing   Ageing
}

// NewTotals returns the totals of no ledger.
func NewTotals() Totals {
	return Totals{Moved: map[rent.Kind]money.Amount{}, Paid: map[rent.Method]money.Amount{}}
}

// Add counts one ledger, and returns how it stood at the end of the span.
func (t *Totals) Add(lines []Line, span Span) Ageing {
	for _, l := range lines {
		switch {
		case l.Day.After(span.To):
			continue
		case l.Day.Before(span.From):
			t.Opening = t.Opening.Add(l.Amount)
		case l.Kind == rent.Payment:
			t.Paid[l.Method] = t.Paid[l.Method].Add(l.Amount)
		case l.Of == rent.Payment:
			t.Returned = t.Returned.Add(l.Amount)
		default:
			t.Moved[l.Of] = t.Moved[l.Of].Add(l.Amount)
		}
		t.Closing = t.Closing.Add(l.Amount)
	}
	ageing := Age(lines, span.To)
	t.Ageing.include(ageing)
	return ageing
}

// Include adds the totals of other ledgers over the same span.
func (t *Totals) Include(other *Totals) {
	t.Opening, t.Returned, t.Closing = t.Opening.Add(other.Opening), t.Returned.Add(other.Returned), t.Closing.Add(other.Closing)
	for kind, moved := range other.Moved {
		t.Moved[kind] = t.Moved[kind].Add(moved)
	}
	for method, paid := range other.Paid {
		t.Paid[method] = t.Paid[method].Add(paid)
	}
	t.Ageing.include(other.Ageing)
}

func (a *Ageing) include(other Ageing) {
	a.Credit = a.Credit.Add(other.Credit)
	for band, owed := range other.Owed {
		a.Owed[band] = a.Owed[band].Add(owed)
	}
}

// Collected returns the money that came in and stayed, as a positive amount.
func (t *Totals) Collected() money.Amount {
	sum := t.Returned
	for _, paid := range t.Paid {
		sum = sum.Add(paid)
	}
	return sum.Neg()
}
