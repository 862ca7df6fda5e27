package store

import (
	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

// SaleDate returns the day on which a unit's contents are to be sold, or zero.
func (tx *Tx) SaleDate(unit domain.UnitID) (civil.Date, error) {
	return first(list(tx, single[civil.Date], `SELECT sale_date FROM auction_sales WHERE unit_id = $1`, unit))
}

// SetSaleDate records that day. The zero Date removes it.
func (tx *Tx) SetSaleDate(unit domain.UnitID, on civil.Date) error {
	if on.IsZero() {
		return tx.exec(`DELETE FROM auction_sales WHERE unit_id = $1`, unit)
	}
	return tx.upsert("auction_sales", row{{"unit_id", unit}, {"sale_date", on}}, "unit_id")
}
