package apply

import (
	"errors"

	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// Hardware is a location's hardware as it would be.
type Hardware struct {
	Zones       []domain.Zone // new ones, and those that differ from what is stored
	Locks       []domain.Lock // new ones
	EntryPoints fact.Value[[]domain.EntryPoint]
}

var errSupposed = errors.New("a plan that supposes hardware cannot be committed")

// suppose relies on a later row of one id replacing an earlier in the plan.
func (r *rows) suppose(h *Hardware) {
	if h != nil {
		r.zones, r.locks, r.entryPoints = append(r.zones, h.Zones...), append(r.locks, h.Locks...), h.EntryPoints.Or(r.entryPoints)
	}
}
