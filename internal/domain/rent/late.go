package rent

import (
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// LateFee is what a location charges for rent that is not paid in time: the greater
// of a flat amount and a share of the rent. The zero LateFee charges nothing.
type LateFee struct {
	Flat    money.Amount `json:"flat,omitzero"`
	Percent Percent      `json:"percent,omitzero"`
	Days    int          `json:"days"` // to pay in, of which the period's first day is one
}

// IsZero reports whether there is no fee.
func (f LateFee) IsZero() bool { return f.Days == 0 }

// Equal reports whether nothing differs.
func (f LateFee) Equal(other LateFee) bool {
	return f.Days == other.Days && f.Percent == other.Percent && f.Flat.Equal(other.Flat)
}

// On returns the fee on one period's rent.
func (f LateFee) On(rent money.Amount) money.Amount {
	return money.FromCents(max(f.Flat.Cents(), f.Percent.Of(rent).Cents()))
}

func (f LateFee) day(p Billed) civil.Date { return p.From.AddDays(f.Days) }

// Billed is a period whose rent has been charged.
type Billed struct {
	From    civil.Date `json:"from"`
	Through civil.Date `json:"through"`
	Cents   int64      `json:"cents"`
}

// Lateness is what an account remembers so that each period draws one fee at most.
type Lateness struct {
	Watched []Billed `json:"watched,omitempty"` // may yet draw a fee; oldest first, and never altered in place
	// Fees is how much of the balance is late fees, in cents. Owing no more than that draws no other.
	Fees int64 `json:"fees,omitzero"`
}

// IsZero reports whether there is nothing to remember.
func (l Lateness) IsZero() bool { return len(l.Watched) == 0 && l.Fees == 0 }

// Equal reports whether nothing differs.
func (l Lateness) Equal(other Lateness) bool {
	return l.Fees == other.Fees && slices.Equal(l.Watched, other.Watched)
}

func (l *Lateness) forget(gone func(Billed) bool) {
	l.Watched = slices.DeleteFunc(slices.Clone(l.Watched), gone)
}

// NextFee returns the day on which a late fee is next charged for rent that is owed now, or no date.
func (a *Account) NextFee(fee LateFee) civil.Date {
	_, day := a.nextLate(fee)
	return day
}

func (a *Account) nextLate(fee LateFee) (Billed, civil.Date) {
	if !fee.IsZero() && !a.Schedule.IsZero() && a.Balance.Cents() > a.Late.Fees {
		for _, p := range a.Late.Watched {
			if a.PaidThrough.Before(p.Through) {
				return p, fee.day(p)
			}
		}
	}
	return Billed{}, civil.Date{}
}

// ChargeDue charges the earliest rent or late fee that has fallen due by a day. It reports false if none has.
func (a *Account) ChargeDue(fee LateFee, by civil.Date) (Entry, bool) {
	if p, day := a.nextLate(fee); !day.IsZero() && !day.After(by) && !day.After(a.Schedule.Next) {
		amount := money.FromCents(min(fee.On(money.FromCents(p.Cents)).Cents(), money.MaxCents-a.Balance.Cents()))
		a.Late.forget(func(other Billed) bool { return other == p })
		a.Balance, a.Late.Fees = a.Balance.Add(amount), a.Late.Fees+amount.Cents()
		return Entry{Kind: Fee, Amount: amount, From: day}, true
	}
	if a.Schedule.Begun(by) == 0 {
		return Entry{}, false
	}
	entry := a.ChargeNext()
	a.Excuse(fee, entry.From)
	if p := (Billed{entry.From, entry.Through, entry.Amount.Cents()}); !fee.IsZero() && fee.On(entry.Amount).IsPositive() {
		a.Late.Watched = append(a.Late.Watched, p)
	}
	return entry, true
}

// Excuse charges no fee for the periods whose time to pay has run out by a day.
func (a *Account) Excuse(fee LateFee, by civil.Date) {
	a.Late.forget(func(p Billed) bool { return fee.IsZero() || !fee.day(p).After(by) })
	a.capFees()
}

// capFees takes late fees to be the last part of a balance that is paid.
func (a *Account) capFees() { a.Late.Fees = max(min(a.Late.Fees, a.Balance.Cents()), 0) }

// unbill forgets the rent or fee that a reversal takes back.
func (a *Account) unbill(reversal Entry) {
	at := slices.IndexFunc(a.Entries, func(e Entry) bool { return e.Number == reversal.Reverses })
	switch {
	case at < 0:
	case a.Entries[at].Kind == Fee:
		a.Late.Fees = max(a.Late.Fees+reversal.Amount.Cents(), 0)
	case a.Entries[at].Kind == Due:
		a.Late.forget(func(p Billed) bool { return p.From == a.Entries[at].From })
	}
}
