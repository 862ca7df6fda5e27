package attention

import (
	"hasp/internal/domain"
	"hasp/internal/store"
)

func watchKeypads(tx *store.Tx, scope domain.Scope) (items []Item, err error) {
	keypads, err := tx.KeypadStatuses(scope)
	for i := range keypads {
		if k := &keypads[i]; k.Trouble(tx.Now) != "" {
			at, err := tx.LocationByID(k.LocationID)
			if err != nil {
				return nil, err
			}
			items = append(items, Item{Kind: GateAmiss, Location: &at, Keypad: k})
		}
	}
	return items, err
}
