package domain

import (
	"time"

	"hasp/internal/domain/access"
)

// RevokeReason says why an override ended.
type RevokeReason string

// The ways in which an override ends.
const (
	OverrideRemoved  RevokeReason = "removed"
	OverrideReplaced RevokeReason = "replaced"
	OverrideExpired  RevokeReason = "expired"
	TenancyStarted   RevokeReason = "tenancy_started"
	TenancyEnded     RevokeReason = "tenancy_ended"
)

// Override is the record of one override. The unit's row repeats the kind and end of the one in force.
type Override struct {
	UnitID     UnitID
	LocationID LocationID
	access.Override
	Note         string
	AuthorID     UserID
	AuthorName   string
	StateBefore  access.State
	StateAfter   access.State
	CreatedAt    time.Time
	EndedAt      time.Time
	RevokeReason RevokeReason
}

// MaxNoteLength is the most characters that an override's note may have.
const MaxNoteLength = 500
