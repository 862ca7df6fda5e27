package attention

import (
	"hasp/internal/domain"
	"hasp/internal/store"
)

func findWithoutRent(tx *store.Tx, at *domain.Location) ([]Item, error) {
	n, err := tx.CountWithoutRent(at.ID)
	if err != nil || n == 0 {
		return nil, err
	}
	return []Item{{Kind: NoRent, Units: n, FixedHere: true}}, nil
}
