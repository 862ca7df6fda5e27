package hardware

import (
	"fmt"
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// Zone returns the site's zone with that ULID.
func (s Site) Zone(ulid string) (domain.Zone, error) {
	if at := slices.IndexFunc(s.Zones, func(z domain.Zone) bool { return z.ULID == ulid }); at >= 0 {
		return s.Zones[at], nil
	}
	return domain.Zone{}, fault.Missing("zone")
}

// ZoneDetails are what a manager says about a zone. The hours are HH:MM, or both blank for all day.
type ZoneDetails struct {
	Name, AccessStart, AccessEnd string
	MakeDefault                  bool
}

// DescribeZone words all that SaveZone can change.
func DescribeZone(z domain.Zone) text.Description {
	return text.Description{
		{What: "name", Is: z.Name},
		{What: "opens", Is: z.AccessStart},
		{What: "closes", Is: z.AccessEnd},
		{What: "default", Is: map[bool]string{true: "yes", false: "no"}[z.IsDefault]},
	}
}

// SaveZone changes the zone with that ULID or, given none, adds one. Seen is the token of its description, or blank.
func SaveZone(ulid string, in ZoneDetails, seen string) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		zone := domain.Zone{LocationID: site.Location.ID}
		if ulid != "" {
			if zone, err = site.Zone(ulid); err != nil {
				return effect, err
			}
		}
		stored := zone
		var problems fault.Fields
		if in.Name == "" {
			problems.Add("name", "Give the zone a name, such as Building A.")
		}
		if slices.ContainsFunc(site.Zones, func(z domain.Zone) bool { return z.ID != zone.ID && text.Key(z.Name) == text.Key(in.Name) }) {
			problems.Add("name", "There is already a zone named %s here.", in.Name)
		}
		zone.Name, zone.IsDefault = in.Name, zone.IsDefault || in.MakeDefault
		zone.AccessStart = timeOfDay(&problems, "access_start", in.AccessStart, in.AccessEnd)
		zone.AccessEnd = timeOfDay(&problems, "access_end", in.AccessEnd, in.AccessStart)
		if zone.AccessStart != "" && zone.AccessStart == zone.AccessEnd {
			problems.Add("access_end", "For access all day, leave both times blank.")
		}
		if err := problems.Err(); err != nil {
			return effect, err
		}

		if ulid == "" {
			effect.summary, err = "Added zone "+zone.Name, tx.InsertZone(&zone)
			effect.confined = true
		} else {
			effect.summary, err = edited("zone "+stored.Name, seen, DescribeZone(stored), DescribeZone(zone))
		}
		if err != nil {
			return effect, err
		}
		return effect, tx.UpdateZone(&zone)
	}
}

func timeOfDay(problems *fault.Fields, field, typed, other string) string {
	if typed == "" && other == "" {
		return ""
	}
	t, err := time.Parse("15:04", typed)
	if err != nil {
		problems.Add(field, "Give both times, like 06:00 and 22:00, or neither.")
		return ""
	}
	return t.Format("15:04")
}

// DeleteZone removes a zone, and moves its units to the default zone.
func DeleteZone(ulid string) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		zone, err := site.Zone(ulid)
		if err != nil {
			return effect, err
		}
		if zone.IsDefault {
			return effect, fault.New(fault.Conflict, "New units land in %s. Make another zone the default first.", zone.Name)
		}
		effect.summary, effect.last = "Removed zone "+zone.Name, func() error { return tx.DeleteZone(zone.ID) }
		effect.changes, err = rezone(tx, site, site.DefaultZone(), func(u *domain.Unit) bool { return u.ZoneID == zone.ID })
		return effect, err
	}
}

// DefaultZone returns the zone in which new units land.
func (s Site) DefaultZone() domain.Zone {
	if at := slices.IndexFunc(s.Zones, func(z domain.Zone) bool { return z.IsDefault }); at >= 0 {
		return s.Zones[at]
	}
	return domain.Zone{}
}

// MoveUnits puts every unit from first to last, in natural name order, in the zone with that ULID.
func MoveUnits(ulid, first, last string) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		zone, err := site.Zone(ulid)
		if err != nil {
			return effect, err
		}
		// Both ends must exist, so that a slip of the keys cannot sweep up half the site.
		var problems fault.Fields
		for _, end := range []struct{ field, name string }{{"first", first}, {"last", last}} {
			if _, err := liveUnit(tx, site, end.field, end.name); err != nil {
				refusal, ok := fault.As(err)
				if !ok {
					return effect, err
				}
				problems = append(problems, refusal.Fields...)
			}
		}
		if err := problems.Err(); err != nil {
			return effect, err
		}

		from, to := text.SortKey(first), text.SortKey(last)
		from, to = min(from, to), max(from, to)
		effect.changes, err = rezone(tx, site, zone, func(u *domain.Unit) bool {
			key := text.SortKey(u.Name)
			return !u.Archived() && from <= key && key <= to
		})
		if len(effect.changes) > 0 {
			effect.summary = fmt.Sprintf("Moved %s to zone %s", text.Count(len(effect.changes), "unit"), zone.Name)
		}
		return effect, err
	}
}

func rezone(tx *store.Tx, site Site, to domain.Zone, chosen func(*domain.Unit) bool) ([]apply.Change, error) {
	units, err := tx.UnitsAt(site.Location.ID)
	var changes []apply.Change
	for i := range units {
		if u := &units[i]; u.ZoneID != to.ID && chosen(u) {
			changes = append(changes, apply.Change{Unit: u.ID, Zone: fact.Set(to.ID)})
		}
	}
	return changes, err
}

// liveUnit returns the unarchived unit whose name was typed in a field.
func liveUnit(tx *store.Tx, site Site, field, name string) (domain.Unit, error) {
	if name == "" {
		return domain.Unit{}, fault.Field(field, "Enter a unit's name.")
	}
	units, err := tx.UnitsNamed(site.Location.ID, name)
	if err != nil {
		return domain.Unit{}, err
	}
	if at := slices.IndexFunc(units, func(u domain.Unit) bool { return !u.Archived() }); at >= 0 {
		return units[at], nil
	}
	return domain.Unit{}, fault.Field(field, "There is no unit named %s here.", name)
}
