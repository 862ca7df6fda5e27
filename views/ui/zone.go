package ui

import (
	"hasp/internal/domain"
	"hasp/internal/explain"
)

// ZoneOptions offers zones by their ULIDs.
func ZoneOptions(zones []domain.Zone) (options []Option) {
	for _, zone := range zones {
		options = append(options, Option{Value: zone.ULID, Label: zone.Name})
	}
	return options
}

// AccessHours writes when a zone is open.
func AccessHours(zone domain.Zone) string { return explain.Hours(zone) }
