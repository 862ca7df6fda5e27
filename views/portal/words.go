// Package portal draws the pages that tenants see. They are in the facility's name, and in plain words.
package portal

import (
	"slices"
	"time"

	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/views/ui"
)

// View is a tenant's page, as it is to be drawn.
type View struct {
	*portal.Page
	Path  string // of the link that it was opened by; blank when staff are looking
	Check Check
	Form  ui.Form // that of a guest's pass
}

// Check is how the tenant's request to look again has gone.
type Check uint8

// The outcomes of a check.
const (
	NotChecked Check = iota
	Checking
	Checked
	CheckFailed
	CheckedTooOften
	NothingToAsk // the office or a partner keeps their facts
)

// nearEnd is how soon an end must be to be mentioned to someone who owes nothing yet.
const nearEnd = 14 * 24 * time.Hour

func shut(p domain.Prospect) bool { return len(p.Blockers) > 0 }

func (v View) ending(p domain.Prospect) bool {
	return !shut(p) && p.Loss.Coming() && (p.Unit.Balance.IsPositive() || p.Unit.Override.Kind != access.NoOverride || p.Loss.At.Sub(v.Now) < nearEnd)
}

// settled reports whether nothing is in the tenant's way, now or soon.
func (v View) settled() bool {
	return !slices.ContainsFunc(v.Units, shut) && !slices.ContainsFunc(v.Units, v.ending)
}

func (v View) verdict() (ui.Tone, ui.Icon, string) {
	switch anyOpen := slices.ContainsFunc(v.Units, func(p domain.Prospect) bool { return !shut(p) }); {
	case len(v.Units) == 0:
		return ui.Neutral, ui.IconDoor, "You have no unit here now"
	case !anyOpen:
		return ui.Danger, ui.IconLock, "You cannot get in"
	case slices.ContainsFunc(v.Units, shut):
		return ui.Warning, ui.IconAlert, "Some of your units are locked"
	default:
		return ui.Good, ui.IconCheck, "You can get in"
	}
}

// hours returns when a unit's zone is open, or "" if it always is or the gate code says so.
func (v View) hours(u *domain.Unit) string {
	at := slices.IndexFunc(v.Zones, func(z domain.Zone) bool { return z.ID == u.ZoneID && z.AccessStart != "" })
	if at < 0 || slices.Contains(v.Gate.Zones, v.Zones[at]) {
		return ""
	}
	return explain.Hours(v.Zones[at])
}

func (v View) checkWords() (ui.Tone, string) {
	switch {
	case v.Check == Checking:
		return ui.Info, "Checking for your payment. This page will update by itself."
	case v.Check == CheckedTooOften:
		return ui.Warning, "You have checked several times just now. Wait a few minutes, and try again."
	case v.Check == CheckFailed:
		return ui.Warning, "We could not check just now. If you have paid, call the office."
	case v.Check == Checked && v.settled(), v.Check == NothingToAsk && v.settled():
		return ui.Neutral, ""
	case v.Check == Checked:
		return ui.Info, "We have just checked, and this is how things stand. A payment can take a few minutes to show."
	case v.Check == NothingToAsk:
		return ui.Info, "This is how things stand. A payment shows here as soon as the office records it."
	case v.Stale:
		return ui.Warning, "Our records are running behind, so a recent payment may not show yet."
	default:
		return ui.Neutral, ""
	}
}
