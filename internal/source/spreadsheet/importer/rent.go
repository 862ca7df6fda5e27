package importer

import (
	"hasp/internal/apply"
	"hasp/internal/domain/fact"
)

// matchRents takes each row's size and, if that was asked for, its rent. The file's balance holds the periods that have begun.
func (b *builder) matchRents() {
	for i := range b.lines {
		l := &b.lines[i]
		if l.Size != "" {
			l.change.Size = fact.Set(l.Size)
		}
		sitting := l.unit != nil && l.unit.Occupied
		if l.Rent.Period == "" || l.owned() || !l.change.Occupied.Or(sitting) || sitting && !l.unit.Billing.LastDay.IsZero() {
			continue
		}
		if !sitting || !l.unit.Billing.Rent.Latest().Equal(l.Rent) || !l.change.SamePerson.Or(true) {
			b.Totals.Rents++
		}
		if b.startRent {
			l.change.Billing = &apply.Billing{Terms: fact.Set(l.Rent), Inclusive: true}
		}
	}
}
