package hardware

import (
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// EntryPointTypes lists the types of entry point.
var EntryPointTypes = []domain.EntryPointType{domain.Gate, domain.ExteriorDoor, domain.InteriorDoor, domain.RollUpDoor, domain.OtherEntry}

// EntryPoint returns the site's entry point with that ULID.
func (s Site) EntryPoint(ulid string) (EntryPoint, error) {
	if at := slices.IndexFunc(s.EntryPoints, func(e EntryPoint) bool { return e.ULID == ulid }); at >= 0 {
		return s.EntryPoints[at], nil
	}
	return EntryPoint{}, fault.Missing("gate or door")
}

// EntryPointDetails are what a manager says about a gate or door.
type EntryPointDetails struct {
	Name   string
	Type   domain.EntryPointType
	Serial string // of its lock, which is added if it is new; blank for none
	Keypad bool
	Zones  []string // the ULIDs of those that it serves
}

// Served lists the zones that an entry point leads to.
func (s Site) Served(e EntryPoint) string {
	var names []string
	for _, zone := range s.Zones {
		if slices.Contains(e.Zones, zone.ID) {
			names = append(names, zone.Name)
		}
	}
	return text.List(names)
}

// Describe words all that SaveEntryPoint can change.
func (s Site) Describe(e EntryPoint) text.Description {
	return text.Description{
		{What: "name", Is: e.Name},
		{What: "type", Is: string(e.Type)},
		{What: "lock", Is: e.Serial},
		{What: "keypad", Is: map[bool]string{true: "yes", false: "no"}[e.HasKeypad]},
		{What: "zones", Is: s.Served(e)},
	}
}

// SaveEntryPoint changes the entry point with that ULID or, given none, adds one. Seen is the token of its description, or blank.
func (s *Service) SaveEntryPoint(ulid string, in EntryPointDetails, seen string) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		point := EntryPoint{EntryPoint: domain.EntryPoint{LocationID: site.Location.ID}}
		if ulid != "" {
			if point, err = site.EntryPoint(ulid); err != nil {
				return effect, err
			}
		}
		stored := point
		if err := point.fill(site, in); err != nil {
			return effect, err
		}
		if !point.HasKeypad {
			if err := requireUnlinked(tx, stored); err != nil {
				return effect, err
			}
		}
		if err := s.fitLock(tx, site, &point, in.Serial); err != nil {
			return effect, err
		}
		if ulid == "" {
			return Effect{summary: "Added " + point.Name}, tx.InsertEntryPoint(&point.EntryPoint)
		}
		if effect.summary, err = edited(stored.Name, seen, site.Describe(stored), site.Describe(point)); err != nil {
			return effect, err
		}
		return effect, tx.UpdateEntryPoint(&point.EntryPoint)
	}
}

func (e *EntryPoint) fill(site Site, in EntryPointDetails) error {
	var problems fault.Fields
	if in.Name == "" {
		problems.Add("name", "Give it a name, such as Main gate.")
	}
	if slices.ContainsFunc(site.EntryPoints, func(other EntryPoint) bool { return other.ID != e.ID && text.Key(other.Name) == text.Key(in.Name) }) {
		problems.Add("name", "There is already a gate or door named %s here.", in.Name)
	}
	if !slices.Contains(EntryPointTypes, in.Type) {
		problems.Add("type", "Choose what sort of way in it is.")
	}
	e.Name, e.Type, e.HasKeypad, e.Zones = in.Name, in.Type, in.Keypad, nil
	for _, zone := range site.Zones {
		if slices.Contains(in.Zones, zone.ULID) {
			e.Zones = append(e.Zones, zone.ID)
		}
	}
	return problems.Err()
}

func (s *Service) fitLock(tx *store.Tx, site Site, point *EntryPoint, serial string) error {
	if serial == "" {
		point.LockID, point.Serial = 0, ""
		return nil
	}
	lock, err := s.locks.FindOrAdd(tx, site.Location, serial)
	if err != nil {
		return err
	}
	if lock.UnitID != 0 || lock.EntryPointID != 0 && lock.EntryPointID != point.ID {
		return fault.Field("serial", "Lock %s is already paired with something else. Unpair it first.", lock.Serial)
	}
	point.LockID, point.Serial = lock.ID, lock.Serial
	return nil
}

// DeleteEntryPoint removes an entry point. Its lock is kept as a spare.
func DeleteEntryPoint(ulid string) Edit {
	return func(tx *store.Tx, site Site) (Effect, error) {
		point, err := site.EntryPoint(ulid)
		if err != nil {
			return Effect{}, err
		}
		if err := requireUnlinked(tx, point); err != nil {
			return Effect{}, err
		}
		return Effect{summary: "Removed " + point.Name}, tx.DeleteEntryPoint(point.ID)
	}
}
