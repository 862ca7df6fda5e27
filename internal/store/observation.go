package store

import (
	"strings"
	"time"

	"hasp/internal/domain/fact"
)

// Observations says when each of a unit's facts was last observed, other than by a sweep.
type Observations struct {
	UnitID      UnitID
	ConfirmedAt time.Time             // when the unit's own source last spoke of it
	Facts       [fact.KindCount]int64 // UTC microseconds; 0 is never
}

var (
	observationColumns = columnsOf(`unit_id confirmed_at listed name occupancy ledger move_in_date balance_due
		paid_through_date pms_lockout pms_lock_exempt pms_auction pms_unrentable pms_status_raw`)
	selectObservations = `SELECT ` + observationColumns.of("o") + ` FROM unit_observations o`
	saveObservations   = observationColumns.insertInto("unit_observations") + ` ON CONFLICT (unit_id) DO UPDATE SET (` +
		strings.Join(observationColumns[1:], ", ") + `) = (` + observationColumns[1:].of("excluded") + `)`
)

func observationFields(o *Observations) []any {
	fields := []any{&o.UnitID, &o.ConfirmedAt}
	for kind := range o.Facts {
		fields = append(fields, &o.Facts[kind])
	}
	return fields
}

// SaveObservations stores a unit's observation times. It is for the apply line.
func (tx *Tx) SaveObservations(o *Observations) error {
	return tx.exec(saveObservations, observationFields(o)...)
}

// ObservationsOf returns a unit's observation times, as a list of one or none.
func (tx *Tx) ObservationsOf(unit UnitID) ([]Observations, error) {
	return list(tx, observationFields, selectObservations+` WHERE o.unit_id = $1`, unit)
}

// ObservationsAt returns the observation times of a location's units.
func (tx *Tx) ObservationsAt(location LocationID) ([]Observations, error) {
	return list(tx, observationFields, selectObservations+` JOIN units u ON u.id = o.unit_id WHERE u.location_id = $1`, location)
}
