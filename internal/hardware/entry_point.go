package hardware

import (
	"slices"

	"hasp/internal/fault"
	"hasp/internal/store"
	"hasp/internal/text"
)

// EntryPointTypes lists the types of entry point.
var EntryPointTypes = []store.EntryPointType{store.Gate, store.ExteriorDoor, store.InteriorDoor, store.RollUpDoor, store.OtherEntry}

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
	Type   store.EntryPointType
	Serial string   // of its lock, which is added if it is new; blank for none
	Zones  []string // the ULIDs of those that it serves
}

// SaveEntryPoint changes the entry point with that ULID or, given none, adds one.
func (s *Service) SaveEntryPoint(ulid string, in EntryPointDetails) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		point := EntryPoint{EntryPoint: store.EntryPoint{LocationID: site.Location.ID}}
		if ulid != "" {
			if point, err = site.EntryPoint(ulid); err != nil {
				return effect, err
			}
		}
		if err := point.describe(site, in); err != nil {
			return effect, err
		}
		if err := s.fitLock(tx, site, &point.EntryPoint, in.Serial); err != nil {
			return effect, err
		}
		if ulid == "" {
			return Effect{summary: "Added " + point.Name}, tx.InsertEntryPoint(&point.EntryPoint)
		}
		return Effect{summary: "Edited " + point.Name}, tx.UpdateEntryPoint(&point.EntryPoint)
	}
}

func (e *EntryPoint) describe(site Site, in EntryPointDetails) error {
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
	e.Name, e.Type, e.Zones = in.Name, in.Type, nil
	for _, zone := range site.Zones {
		if slices.Contains(in.Zones, zone.ULID) {
			e.Zones = append(e.Zones, zone.ID)
		}
	}
	return problems.Err()
}

func (s *Service) fitLock(tx *store.Tx, site Site, point *store.EntryPoint, serial string) error {
	if serial == "" {
		point.LockID = 0
		return nil
	}
	lock, err := s.smith.FindOrAdd(tx, site.Location, serial)
	if err != nil {
		return err
	}
	if lock.UnitID != 0 || lock.EntryPointID != 0 && lock.EntryPointID != point.ID {
		return fault.Field("serial", "Lock %s is already paired with something else. Unpair it first.", lock.Serial)
	}
	point.LockID = lock.ID
	return nil
}

// DeleteEntryPoint removes an entry point. Its lock is kept as a spare.
func DeleteEntryPoint(ulid string) Edit {
	return func(tx *store.Tx, site Site) (Effect, error) {
		point, err := site.EntryPoint(ulid)
		if err != nil {
			return Effect{}, err
		}
		return Effect{summary: "Removed " + point.Name}, tx.DeleteEntryPoint(point.ID)
	}
}
