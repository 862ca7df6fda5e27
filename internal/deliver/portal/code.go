package portal

import (
	"slices"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// GateCode is a code that opens at least one keypad. It is zero for someone who has none that does.
type GateCode struct {
	Code    domain.Code
	Zones   []domain.Zone // that it leads to, for their hours
	Unheard bool          // a keypad has yet to confirm that it has it
}

func gateCodeOf(tx *store.Tx, holder domain.Holder, zones []domain.Zone) (c GateCode, err error) {
	placements, err := tx.PlacementsOf(holder)
	placements = slices.DeleteFunc(placements, func(p domain.Placement) bool { return !p.Want.Opens })
	for i := range placements {
		c.Code, c.Unheard = placements[i].Want.Code, c.Unheard || placements[i].Side() != domain.InStep
	}
	for _, zone := range zones {
		if slices.ContainsFunc(placements, func(p domain.Placement) bool { return slices.Contains(p.Want.Zones, zone.ID) }) {
			c.Zones = append(c.Zones, zone)
		}
	}
	return c, err
}
