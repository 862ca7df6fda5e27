package ui

import (
	"time"

	"hasp/internal/domain"
)

// ZoneOptions offers zones by their ULIDs.
func ZoneOptions(zones []domain.Zone) (options []Option) {
	for _, zone := range zones {
		options = append(options, Option{Value: zone.ULID, Label: zone.Name})
	}
	return options
}

// AccessHours writes when a zone is open: "6:00 am to 10:00 pm", or "All day".
func AccessHours(zone domain.Zone) string {
	opens, err := time.Parse("15:04", zone.AccessStart)
	if err != nil {
		return "All day"
	}
	closes, _ := time.Parse("15:04", zone.AccessEnd) // a zone has both times or neither
	return opens.Format("3:04 pm") + " to " + closes.Format("3:04 pm")
}
