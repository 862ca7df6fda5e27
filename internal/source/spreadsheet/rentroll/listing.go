package rentroll

import (
	"fmt"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

// listing builds the roll's rows, with each unit once.
type listing struct {
	*reader
	byName map[string]listedUnit
}

type listedUnit struct {
	at       int // in Rows
	row      sheet.Row
	notMoved bool // a reservation or a former tenant, which gives way to the sitting tenant's row
}

func newListing(r *reader) *listing {
	r.Rows = make([]Row, 0, len(r.units))
	return &listing{r, make(map[string]listedUnit, len(r.units))}
}

func (l *listing) add(row sheet.Row, unit Row, notMoved bool) {
	const notSitting = "A reservation or a former tenant of the unit in row %d."
	key := text.Key(unit.Unit)
	earlier, seen := l.byName[key]
	switch {
	case key == "": // its name could not be read, which is already a problem
	case !seen:
		l.byName[key] = listedUnit{len(l.Rows), row, notMoved}
		l.Rows = append(l.Rows, unit)
	case notMoved:
		l.skip(row, fmt.Sprintf(notSitting, earlier.row.Number))
	case earlier.notMoved:
		l.skip(earlier.row, fmt.Sprintf(notSitting, row.Number))
		l.byName[key], l.Rows[earlier.at] = listedUnit{earlier.at, row, false}, unit
	case sameFacts(l.Rows[earlier.at], unit):
		l.skip(row, fmt.Sprintf("A repeat of row %d.", earlier.row.Number))
	default:
		l.problem(row, l.by[Unit][0], "Unit %s is listed in rows %d and %d with different facts. Keep one of them.", unit.Unit, earlier.row.Number, row.Number)
	}
}

func sameFacts(a, b Row) bool {
	x, y := a.Facts, b.Facts
	flags := func(u fact.Update) [5]fact.Value[bool] {
		return [...]fact.Value[bool]{u.Occupied, u.Lockout, u.LockExempt, u.Auction, u.Unrentable}
	}
	return a.Tenant == b.Tenant && text.Key(a.Zone) == text.Key(b.Zone) && a.LockSerial == b.LockSerial &&
		flags(x) == flags(y) && x.MoveIn == y.MoveIn && x.PaidThrough == y.PaidThrough &&
		x.Balance.Or(money.Amount{}).Equal(y.Balance.Or(money.Amount{}))
}

func (l *listing) checkLocks() {
	holders := map[string]Row{}
	for _, unit := range l.Rows {
		key := text.Key(unit.LockSerial)
		if holder, taken := holders[key]; taken {
			l.problem(l.byName[text.Key(unit.Unit)].row, l.by[LockSerial][0], "This lock is also given to unit %s in row %d.", holder.Unit, holder.Number)
		} else if key != "" {
			holders[key] = unit
		}
	}
}
