package apply

import (
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/store"
)

// endedOverride is a stored override that a batch ends.
type endedOverride struct {
	until time.Time
	why   domain.RevokeReason
}

// setOverride lays an override over the unit's. The zero Override removes the one in force.
func (u *unitDraft) setOverride(override access.Override, now time.Time) {
	u.expireOverrides(now)
	if !override.InForce(now) {
		u.keepOverrides(u.After.Override.Beneath(), domain.OverrideRemoved)
		return
	}
	override.Until = override.Until.UTC().Truncate(time.Microsecond)
	override = override.Over(u.After.Override)
	u.keepOverrides(override.Beneath(), domain.OverrideReplaced)
	u.After.Override, u.newOverride = override, true
}

func (u *unitDraft) expireOverrides(now time.Time) {
	u.keepOverrides(u.After.Override.At(now), domain.OverrideExpired)
}

// endOverride ends every override on the unit.
func (u *unitDraft) endOverride(why domain.RevokeReason) { u.keepOverrides(access.Override{}, why) }

// keepOverrides ends the overrides that lie over those which are kept.
func (u *unitDraft) keepOverrides(kept access.Override, why domain.RevokeReason) {
	for o := &u.After.Override; o.Kind != access.NoOverride && !o.Equal(kept); *o = o.Beneath() {
		if !u.newOverride { // or it was never stored
			u.endedOverrides = append(u.endedOverrides, endedOverride{o.Until, why})
		}
		u.newOverride = false
	}
}

func (p *Plan) writeOverrides(tx store.FactWriter, u *unitDraft) error {
	for _, ended := range u.endedOverrides {
		at := tx.Now
		if !ended.until.IsZero() && !ended.until.After(at) {
			at, ended.why = ended.until, domain.OverrideExpired
		}
		if err := tx.EndOverride(u.After.ID, ended.until, at, ended.why); err != nil {
			return err
		}
	}
	if !u.newOverride {
		return nil
	}
	return tx.InsertOverride(&domain.Override{
		UnitID: u.After.ID, LocationID: p.Location.ID, Override: u.After.Override, Note: u.note,
		AuthorID: p.batch.Author.UserID, AuthorName: p.batch.Author.Name, CreatedAt: tx.Now,
		StateBefore: u.Before.Decision.Outcome.State(), StateAfter: u.After.Decision.Outcome.State(),
	})
}
