package rent

import "hasp/internal/base/civil"

// tallied is a ledger reduced to what was charged, oldest first, and what was paid in all.
type tallied struct {
	opened      civil.Date
	openedOwing bool
	debts       []debt
	paid        int64
}

// debt is a charge. Once it and all before it are covered, the account is paid through its date, if it has one.
type debt struct {
	cents   int64
	through civil.Date
}

// tally reads the entries from the latest opening on.
func tally(entries []Entry) tallied {
	entries = entries[latestOpening(entries):]
	opening := entries[0]
	r := tallied{opened: opening.Through, openedOwing: opening.Amount.IsPositive(), debts: openingDebts(opening)}
	r.paid = max(-opening.Amount.Cents(), 0)

	reversed := map[int]bool{}
	for _, e := range entries {
		if e.Reverses > opening.Number {
			reversed[e.Reverses], reversed[e.Number] = true, true
		}
	}
	for _, e := range entries[1:] {
		switch cents := e.Amount.Cents(); {
		case reversed[e.Number]:
			r.debts = append(r.debts, debt{0, e.Through}) // a period whose rent is taken back is free
		case cents < 0:
			r.paid -= cents
		default:
			r.debts = append(r.debts, debt{cents, e.Through})
		}
	}
	return r
}

// openingDebts lays an opening balance over the periods that it spans, newest first.
// Whatever is more than their rent is older debt, and goes with the oldest of them.
func openingDebts(opening Entry) []debt {
	s, owed := opening.Schedule, opening.Amount.Cents()
	if owed <= 0 {
		return []debt{{0, s.end(-1)}}
	}
	rent, spanned := s.Rent.Cents(), 1
	if !opening.Through.IsZero() && opening.Through.Before(s.end(-1)) {
		spanned = -s.periodOf(opening.Through.AddDays(1))
	}
	owing := int(min((owed+rent-1)/rent, int64(spanned)))

	var debts []debt
	if owing < spanned {
		debts = append(debts, debt{0, s.end(-owing - 1)})
	}
	debts = append(debts, debt{owed - int64(owing-1)*rent, s.end(-owing)})
	for n := 1 - owing; n < 0; n++ {
		debts = append(debts, debt{rent, s.end(n)})
	}
	return debts
}
