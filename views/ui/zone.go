package ui

import (
	"hasp/internal/domain"
)

// ZoneOptions offers zones by their ULIDs.
func ZoneOptions(zones []domain.Zone) (options []Option) {
	for _, zone := range zones {
		options = append(options, Option{Value: zone.ULID, Label: zone.Name})
	}
	return options
}
