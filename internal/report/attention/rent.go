package attention

import (
	"hasp/internal/domain"
	"hasp/internal/store"
)

// findWithoutRent finds the units that were missed at a location which charges others.
func findWithoutRent(tx *store.Tx, at *domain.Location) ([]Item, error) {
	if !at.KeepsBooks {
		return nil, nil
	}
	if charges, err := tx.ChargesRent(at.ID); err != nil || !charges {
		return nil, err
	}
	n, err := tx.CountWithoutRent(at.ID)
	if err != nil || n == 0 {
		return nil, err
	}
	return []Item{{Kind: NoRent, Units: n, FixedHere: true}}, nil
}
