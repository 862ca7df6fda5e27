package unit

import (
	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// SetOverride lets a tenant in or locks them out, whatever the facts say. An earlier override that outlasts it returns afterwards.
func SetOverride(override access.Override, note string) Action {
	summary := "Locked %s by override"
	if override.Kind == access.ExemptOverride {
		summary = "Opened %s by override"
	}
	return NewAction(summary, func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error) {
		var problems fault.Fields
		if override.Kind != access.ExemptOverride && override.Kind != access.LockoutOverride {
			problems.Add("kind", "Choose whether to let them in (exempt) or lock them out (lockout).")
		}
		if note == "" {
			problems.Add("note", "Say why, for whoever reads this later.")
		}
		if !override.Until.IsZero() && !override.Until.After(tx.Now) {
			problems.Add("until", "The end must be in the future. At the facility it is now %s.", explain.At(at.Place()).Time(tx.Now))
		}
		if override.Until.UTC().Year() > 9999 {
			problems.Add("until", "That is too far off. For an override with no end, leave this blank.")
		}
		if err := problems.Err(); err != nil {
			return apply.Change{}, err
		}

		// The same override sent twice, as by a double click, is one override.
		if unit.Override.Kind == override.Kind && unit.Override.Until.Equal(override.Until) {
			if current, err := tx.OverridesOn(unit.ID); err != nil || len(current) > 0 && current[0].Note == note {
				return apply.Change{}, err
			}
		}
		return apply.Change{Override: fact.Set(override), Note: note}, nil
	}).about(domain.TopicOverride).WithDetail(func(format explain.Formatter, u domain.Snapshot) string {
		if u.Override.Until.IsZero() {
			return ", with no end"
		}
		return ", until " + format.Time(u.Override.Until)
	})
}

// RemoveOverride ends the override in force, which uncovers any that was under it.
func RemoveOverride() Action {
	return fixed(domain.TopicOverride, "Removed the override on %s", apply.Change{Override: fact.Clear[access.Override]()})
}
