package explain

import "hasp/internal/domain"

const lastFactsStand = "The last good facts stand, so a recent payment may not have arrived."

var syncTroubles = map[domain.SyncTrouble][2]string{
	domain.SyncRejected:      {"has stopped", "The PMS refused its credentials. An admin can enter new ones."},
	domain.SyncHeld:          {"is held", "It would change many tenants' access at once, so it waits for a manager to review it."},
	domain.SyncDismissed:     {"is behind", "A held sync was dismissed, and no sound one has followed."},
	domain.SyncPaused:        {"is paused", "No payment or move arrives until a manager resumes it."},
	domain.SyncUnitsVanished: {"has lost rented units", "They are missing from the PMS, and their tenants have no keys."},
	domain.SyncOverdue:       {"is overdue", lastFactsStand},
	domain.SyncStalled:       {"has stalled", lastFactsStand},
	domain.SyncFailing:       {"is failing", "Hasp keeps trying. " + lastFactsStand},
	domain.SyncIncomplete:    {"could not read some units", "Those keep their last good facts."},
	domain.SyncWebhookFailed: {"could not act on an event", "The next full sync should make up for it."},
}

var gateTroubles = map[domain.GateTrouble][2]string{
	domain.GateRejected: {"has stopped", "The gate system refused its credentials, so no code is being added or removed."},
	domain.GateFailing:  {"cannot be reached", "Hasp keeps trying. Until then the keypad has the codes that it had."},
	domain.GateRefusing: {"is refusing some codes", "Their holders may be let in or kept out wrongly."},
	domain.GateBehind:   {"is out of step", "Some codes have waited too long to be added or removed."},
}

// Trouble words a trouble for someone who is not looking at the dashboard: what follows its name in a sentence, and what that means.
func Trouble(t domain.Trouble) (state, advice string) {
	if words, ok := syncTroubles[domain.SyncTrouble(t.Cause)]; ok && t.System == domain.TroubledSync {
		return words[0], words[1]
	}
	if words, ok := gateTroubles[domain.GateTrouble(t.Cause)]; ok {
		return words[0], words[1]
	}
	return "is in trouble", "The dashboard has the cause."
}
