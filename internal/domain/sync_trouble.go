package domain

import "slices"

// SyncTrouble is a reason not to trust that a location's facts match its PMS.
type SyncTrouble string

// The causes of trouble, the most pressing first.
const (
	SyncRejected      SyncTrouble = "rejected"       // the PMS refused the credentials
	SyncHeld          SyncTrouble = "held"           // a fetch waits for a manager
	SyncDismissed     SyncTrouble = "dismissed"      // a held fetch was dismissed, and no sound sweep has followed
	SyncPaused        SyncTrouble = "paused"         // by a manager
	SyncUnitsVanished SyncTrouble = "units_vanished" // a sweep archived rented units, and no manager has accepted that
	SyncOverdue       SyncTrouble = "overdue"        // the last good sweep is older than the schedule explains
	SyncStalled       SyncTrouble = "stalled"        // a run is getting no answer, or no turn
	SyncFailing       SyncTrouble = "failing"        // the last sweep failed
	SyncIncomplete    SyncTrouble = "incomplete"     // the last sweep could not read some units
	SyncWebhookFailed SyncTrouble = "webhook_failed" // an event has not been acted on
)

// SyncStatus is how a connected location's sync stands.
type SyncStatus struct {
	Location   Location // its SweptAt is the last good sync
	Connection Connection
	Held       bool          // a fetch waits for a manager, or a first sweep for an admin
	Troubles   []SyncTrouble // the most pressing first; none while it is being set up
}

// Trouble returns the most pressing trouble, or "" if all is well.
func (s SyncStatus) Trouble() SyncTrouble {
	if len(s.Troubles) == 0 {
		return ""
	}
	return s.Troubles[0]
}

// Has reports whether that is among its troubles.
func (s SyncStatus) Has(trouble SyncTrouble) bool { return slices.Contains(s.Troubles, trouble) }
