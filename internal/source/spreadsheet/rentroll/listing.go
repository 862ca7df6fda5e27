package rentroll

import (
	"cmp"
	"fmt"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

// listing builds the roll's rows, with each unit once.
type listing struct {
	*reader
	byName    map[string]listedUnit
	overruled map[int]bool // by row number; these do not leave their units vacant after all
}

type listedUnit struct {
	at     int // in Rows
	row    sheet.Row
	stands standing
}

func newListing(r *reader) *listing {
	r.Rows = make([]Row, 0, len(r.units))
	return &listing{r, make(map[string]listedUnit, len(r.units)), map[int]bool{}}
}

func (l *listing) add(row sheet.Row, unit Row, stands standing) {
	key := text.Key(unit.Unit)
	earlier, seen := l.byName[key]
	switch {
	case key == "": // its name could not be read, which is already a problem
	case !seen:
		l.byName[key] = listedUnit{len(l.Rows), row, stands}
		l.Rows = append(l.Rows, unit)
	case sameFacts(l.Rows[earlier.at], unit):
		l.skip(row, fmt.Sprintf("A repeat of row %d.", earlier.row.Number))
	case l.givesWay(stands, earlier.stands):
		l.setAside(row, unit, stands, &l.Rows[earlier.at])
	case l.givesWay(earlier.stands, stands):
		l.setAside(earlier.row, l.Rows[earlier.at], earlier.stands, &unit)
		l.byName[key], l.Rows[earlier.at] = listedUnit{earlier.at, row, stands}, unit
	default:
		twice := remarkOn(row, l.by[Unit][0], "Unit %s is listed in rows %d and %d with different facts. Keep one of them.", unit.Unit, earlier.row.Number, row.Number)
		if twice.Value = unit.Unit; l.Export {
			l.Twice = append(l.Twice, twice)
		} else {
			l.Problems = append(l.Problems, twice)
		}
	}
}

// givesWay reports whether one row for a unit yields to another. A vacant row and a sitting tenant's contradict each other.
func (l *listing) givesWay(one, other standing) bool {
	return !l.Export && (one == absent || one == noTenant && other == incoming || one == incoming && other == sitting)
}

// setAside skips a row for the sake of kept, which takes the zone and lock if it has none.
func (l *listing) setAside(row sheet.Row, unit Row, stands standing, kept *Row) {
	kept.Zone, kept.LockSerial = cmp.Or(kept.Zone, unit.Zone), cmp.Or(kept.LockSerial, unit.LockSerial)
	switch stands {
	case absent:
		l.overruled[row.Number] = true
		l.skip(row, fmt.Sprintf("A reservation or a former tenant of the unit in row %d.", kept.Number))
	case incoming:
		l.warn(row, l.by[Unit][0], "%s is to follow the tenant in row %d, and was left out. Import the file again once that tenant has gone.", unit.Tenant.Name(), kept.Number)
		l.skip(row, fmt.Sprintf("The next tenant of the unit in row %d.", kept.Number))
	default:
		l.skip(row, fmt.Sprintf("Vacant only until the tenant in row %d moves in.", kept.Number))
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
