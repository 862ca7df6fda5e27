package overview

import (
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/views/ui"
)

func keypadsURL(location string) string { return "/locations/" + location + "/keypads" }

// gateHealth puts a keypad's standing in the two or three words that a row has room for.
func gateHealth(k *domain.KeypadStatus, now time.Time) (ui.Health, string) {
	switch trouble := k.Trouble(now); {
	case trouble == domain.GateBehind:
		return ui.LinkLate, "Out of step"
	case trouble != "":
		return ui.LinkRefused, "In trouble"
	case k.WatchOnly:
		return ui.LinkIdle, "Watching only"
	case k.Waiting > 0:
		return ui.LinkWaiting, text.Number(k.Waiting) + " to do"
	case k.CheckedAt.IsZero():
		return ui.LinkNew, "Unconfirmed"
	}
	return ui.LinkWell, "In step"
}
