package sync

import (
	"fmt"

	"hasp/internal/domain"
	"hasp/views/ui"
)

// TroubleWords is how one cause of trouble is put, wherever it is shown.
type TroubleWords struct {
	Health  ui.Health
	Icon    ui.Icon // in Needs attention
	Chip    string
	Problem string // follows "The PMS sync"
	Why     string
	banner  string // %s is the location
}

// WordsFor returns the words for a cause.
func WordsFor(trouble domain.SyncTrouble) TroubleWords { return troubleWords[trouble] }

var troubleWords = map[domain.SyncTrouble]TroubleWords{
	domain.SyncRejected: {
		ui.LinkRefused, ui.IconKey, "Credentials refused", "has stopped",
		"The PMS refused its credentials. An admin can enter new ones.", "The PMS refused the credentials of %s",
	},
	domain.SyncHeld: {
		ui.LinkWaiting, ui.IconFlag, "Sync held", "is held",
		"It would change many tenants' access at once, so it waits for a manager.", "A sync at %s is held for a manager",
	},
	domain.SyncDismissed: {
		ui.LinkWaiting, ui.IconFlag, "Still disputed", "is still disputed",
		"A held sync was dismissed, and the PMS has not given a sound roster since.", "The PMS's last roster for %s was dismissed",
	},
	domain.SyncPaused: {
		ui.LinkWaiting, ui.IconPause, "Sync paused", "is paused",
		"Payments in the PMS open nothing until it resumes.", "Sync is paused at %s",
	},
	domain.SyncUnitsVanished: {
		ui.LinkRefused, ui.IconArchive, "Rented units missing", "archived rented units",
		"The PMS stopped listing them, so their tenants have no key.", "The PMS has stopped listing rented units at %s",
	},
	domain.SyncOverdue: {
		ui.LinkLate, ui.IconClock, "Sync overdue", "is overdue",
		"The last good facts stand, so a recent payment may not have arrived.", "Sync is overdue at %s",
	},
	domain.SyncStalled: {
		ui.LinkRetrying, ui.IconClock, "Sync stalled", "has stalled",
		"A read has gone some minutes with no answer.", "Sync has stalled at %s",
	},
	domain.SyncFailing: {
		ui.LinkRetrying, ui.IconAlert, "Retrying", "is failing",
		"Its last attempt failed, and Hasp is trying again.", "Sync is failing at %s",
	},
	domain.SyncIncomplete: {
		ui.LinkRetrying, ui.IconHelp, "Partly read", "could not read some units",
		"Their status, balance or date was not understood, so their old facts stand.", "Some units at %s could not be read from the PMS",
	},
	domain.SyncWebhookFailed: {
		ui.LinkRetrying, ui.IconAlert, "Webhook failed", "has a failed webhook",
		"What the PMS was announcing may be missing here.", "A webhook from the PMS failed at %s",
	},
}

// banner returns the health and title of a warning on a page that shows the location's facts.
func banner(s domain.SyncStatus) (ui.Health, string) {
	words := WordsFor(s.Trouble())
	if s.Trouble() == domain.SyncPaused && s.Has(domain.SyncOverdue) {
		words.banner = "Sync is paused and overdue at %s"
	}
	return words.Health, fmt.Sprintf(words.banner, s.Location.Name)
}
