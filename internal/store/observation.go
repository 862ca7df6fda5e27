package store

import (
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// Observations says when each of a unit's facts was last observed, other than by a sweep.
type Observations struct {
	UnitID      domain.UnitID
	ConfirmedAt time.Time             // when the unit's own source last spoke of it
	Facts       [fact.KindCount]int64 // UTC microseconds; 0 is never
}

var observationTable = tableOf("unit_observations", func(o *Observations) row {
	return row{
		{"unit_id", &o.UnitID}, {"confirmed_at", &o.ConfirmedAt}, {"listed", &o.Facts[fact.Listed]}, {"name", &o.Facts[fact.Name]},
		{"occupancy", &o.Facts[fact.Occupancy]}, {"ledger", &o.Facts[fact.Ledger]}, {"move_in_date", &o.Facts[fact.MoveIn]},
		{"balance_due", &o.Facts[fact.Balance]}, {"paid_through_date", &o.Facts[fact.PaidThrough]}, {"pms_lockout", &o.Facts[fact.Lockout]},
		{"pms_lock_exempt", &o.Facts[fact.LockExempt]}, {"pms_auction", &o.Facts[fact.Auction]}, {"pms_unrentable", &o.Facts[fact.Unrentable]},
		{"pms_status_raw", &o.Facts[fact.Status]},
	}
})

var (
	selectObservations  = observationTable.selectAs("o")
	replaceObservations = observationTable.row(new(Observations)).replacing("unit_id")
)

// SaveObservations stores a unit's observation times.
func (w FactWriter) SaveObservations(o *Observations) error {
	return w.insertWhole("unit_observations", observationTable.row(o), replaceObservations)
}

// ObservationsOf returns a unit's observation times, as a list of one or none.
func (tx *Tx) ObservationsOf(unit domain.UnitID) ([]Observations, error) {
	return list(tx, observationTable.fields, selectObservations+` WHERE o.unit_id = $1`, unit)
}

// ObservationsAt returns the observation times of a location's units.
func (tx *Tx) ObservationsAt(location domain.LocationID) ([]Observations, error) {
	return list(tx, observationTable.fields, selectObservations+` JOIN units u ON u.id = o.unit_id WHERE u.location_id = $1`, location)
}
