package attention

import (
	"cmp"
	"strings"
)

var titles = map[Kind]string{
	ClockJumped:    "Clock jumped",
	SyncHeld:       "Sync held",
	SyncStopped:    "Sync stopped",
	SyncOverdue:    "Sync overdue",
	SyncAmiss:      "Sync trouble",
	NeedsManager:   "Needs a manager",
	InDoubt:        "Tenant in doubt",
	PaidInAuction:  "Paid up, but in auction",
	PaidButLocked:  "Paid up, but overlocked",
	PadlockStillOn: "Paid up, padlock still on",
	Unmatched:      "Tenant not matched",
	NoHardware:     "No hardware",
	NoPaidThrough:  "No paid-through date",
	NoRent:         "No rent",
	IdleOverride:   "Override changes nothing",
	OldOverride:    "Override with no end",
	Duplicate:      "Likely duplicate",
	NoPhone:        "No phone",
}

// Title names a kind in a few words. One whose own name will do needs no entry.
func (k Kind) Title() string {
	if k == "" {
		return ""
	}
	return cmp.Or(titles[k], strings.ToUpper(string(k[:1]))+strings.ReplaceAll(string(k[1:]), "_", " "))
}
