// Package journal reads ledgers as dated movements of money, and adds them up. It is pure.
package journal

import (
	"cmp"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
)

// Adjustment is the kind of a line that a typed, imported or handed-over balance made.
const Adjustment rent.Kind = "adjustment"

// Line is one movement of what is owed.
type Line struct {
	*domain.BookedEntry
	Day    civil.Date
	Kind   rent.Kind
	Of     rent.Kind    // its own kind or, for a reversal, that of what it takes back
	Amount money.Amount // positive if it raises what is owed
	rent.Receipt
}

// Lines returns what each entry of one whole ledger moved, and when.
func Lines(entries []domain.BookedEntry, zone *time.Location) (lines []Line) {
	var balance money.Amount
	numbered := map[int]Line{}
	for i := range entries {
		e := &entries[i]
		line := Line{e, cmp.Or(e.ReceivedOn, e.From, civil.Of(e.At, zone)), e.Kind, e.Kind, e.Amount, e.Receipt}
		if undone, found := numbered[e.Reverses]; found {
			line.Of, line.Receipt = undone.Kind, undone.Receipt
			if undone.Day.After(line.Day) { // a wrong clock charged it early
				line.Day = undone.Day
			}
		}
		moved := e.Balance.Sub(balance)
		if e.Kind == rent.Opening || e.Kind == rent.Carried || e.Kind == rent.HandedOver {
			line.Kind, line.Of, line.Amount = Adjustment, Adjustment, moved
		} else if gap := moved.Sub(e.Amount); !gap.IsZero() { // a source had moved the balance since the last entry
			lines = append(lines, Line{BookedEntry: e, Day: line.Day, Kind: Adjustment, Of: Adjustment, Amount: gap})
		}
		lines, numbered[e.Number], balance = append(lines, line), line, e.Balance
	}
	return lines
}

// Bands are the ages, in days, at which a debt passes into the next column.
var Bands = [...]int{30, 60, 90}

// Ageing divides a balance by how long it has been owed.
type Ageing struct {
	Owed   [len(Bands) + 1]money.Amount
	Credit money.Amount // zero or less
}

// Balance returns the sum of the parts.
func (a Ageing) Balance() money.Amount {
	sum := a.Credit
	for _, owed := range a.Owed {
		sum = sum.Add(owed)
	}
	return sum
}

// Age returns one ledger's balance at the end of a day. Money covers the oldest debt first, so what is left is the newest.
func Age(lines []Line, day civil.Date) (ageing Ageing) {
	reversed := map[int]bool{}
	for _, l := range lines {
		reversed[l.Reverses] = l.Kind == rent.Reversal && !l.Day.After(day)
	}
	var left int64
	var debts []rent.Debt
	for _, l := range lines {
		if l.Day.After(day) {
			continue
		}
		left += l.Amount.Cents()
		switch {
		case l.Entry.Kind == rent.Opening && l.Balance.IsPositive() && !l.Through.IsZero() && l.Through.Before(l.Day):
			stated := rent.Account{Standing: rent.Standing{Balance: l.Balance, PaidThrough: l.Through}, Schedule: l.Schedule}
			debts = stated.Debts(l.Day)
		case l.Amount.IsPositive() && l.Kind != rent.Reversal && !reversed[l.Number]:
			debts = append(debts, rent.Debt{Since: l.Day, Cents: l.Amount.Cents()})
		}
	}
	if left <= 0 {
		return Ageing{Credit: money.FromCents(left)}
	}
	slices.SortStableFunc(debts, func(a, b rent.Debt) int { return b.Since.DaysSince(a.Since) })
	rest := rent.Debt{Since: day, Cents: left}
	if len(debts) > 0 {
		rest.Since = debts[len(debts)-1].Since
	}
	for _, debt := range append(debts, rest) {
		band, _ := slices.BinarySearch(Bands[:], day.DaysSince(debt.Since)+1)
		part := min(left, debt.Cents)
		ageing.Owed[band], left = ageing.Owed[band].Add(money.FromCents(part)), left-part
	}
	return ageing
}
