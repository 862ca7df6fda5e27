// Package attention finds what looks wrong across a company. It works from the rows as they stand, so an item goes as
// soon as its cause does. A new kind needs a place in byUrgency, one finder or watcher, and its words in the view.
package attention

import (
	"slices"
	"time"

	"hasp/internal/domain"
)

// Kind is a way in which something looks wrong. Snoozes store it.
type Kind string

// The kinds.
const (
	ClockJumped    Kind = "clock_jumped"
	SyncHeld       Kind = "sync_held"
	SyncStopped    Kind = "sync_stopped"
	SyncOverdue    Kind = "sync_overdue"
	SyncAmiss      Kind = "sync_trouble" // any other cause
	NeedsManager   Kind = "needs_manager"
	InDoubt        Kind = "same_person"
	GateAmiss      Kind = "gate_trouble"
	PaidInAuction  Kind = "paid_in_auction"
	PaidButLocked  Kind = "paid_but_flagged"
	PadlockStillOn Kind = "padlock_still_on"
	Unmatched      Kind = "unmatched"
	NoHardware     Kind = "no_hardware"
	NoPaidThrough  Kind = "no_paid_through"
	NoRent         Kind = "no_rent"
	IdleOverride   Kind = "idle_override"
	OldOverride    Kind = "old_override"
	Duplicate      Kind = "duplicate"
	NoPhone        Kind = "no_phone"
)

// byUrgency puts first what can strand a paying tenant.
var byUrgency = []Kind{
	ClockJumped,
	SyncHeld,
	SyncStopped,
	SyncOverdue,
	SyncAmiss,
	GateAmiss,
	NeedsManager,
	InDoubt,
	PaidInAuction,
	PadlockStillOn,
	PaidButLocked,
	Unmatched,
	NoHardware,
	NoPaidThrough,
	NoRent,
	IdleOverride,
	OldOverride,
	Duplicate,
	NoPhone,
}

// Urgent reports whether the kind puts a whole location's answers in doubt, or may be stranding a tenant who has paid.
func (k Kind) Urgent() bool {
	return k != "" && slices.Index(byUrgency, k) <= slices.Index(byUrgency, PaidButLocked)
}

// Item is one thing that looks wrong. Its kind says which of its subjects are set.
type Item struct {
	Kind     Kind
	Location *domain.Location
	Unit     domain.Unit
	Tenant   domain.Tenant
	Twin     domain.Tenant // the older record, of which Tenant may be a duplicate, or who had Unit before
	Note     domain.Note
	Keypad   *domain.KeypadStatus
	Units    int // how many charge no rent
	Trouble  domain.SyncTrouble
	Since    time.Time // when the override was set

	FixedHere    bool      // the fix is made in Hasp, and not at the source
	SnoozedUntil time.Time // zero unless it is snoozed now
	snoozeEnd    time.Time
}

// Key identifies the item among its location's.
func (i Item) Key() string {
	if i.Keypad != nil {
		return string(i.Kind) + ":" + i.Keypad.ULID
	}
	if i.Kind == SyncAmiss {
		return string(i.Kind) + ":" + string(i.Trouble)
	}
	return string(i.Kind) + ":" + i.Unit.ULID + i.Tenant.ULID + i.Twin.ULID + i.Note.ULID
}
