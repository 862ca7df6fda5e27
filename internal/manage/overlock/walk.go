package overlock

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// StaysListed is how long a door keeps its place on the list once it is done, so that the next one does not slide under a finger.
const StaysListed = time.Hour

// Walk is a page of a location's doors, by zone and in natural order within each.
type Walk struct {
	Stops     []Stop
	WholeSite bool
	ToDo, All int
	Listed    int // on all pages
}

// Walk returns a page of the doors that need a visit or have just had one or, with wholeSite, of every door.
func (s *Service) Walk(ctx context.Context, actor permission.Actor, at domain.Location, wholeSite bool, page domain.Page) (Walk, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (w Walk, err error) {
		if !actor.Scope.Includes(at.CompanyID, at.ID) {
			return w, fault.Missing("location")
		}
		counts, err := tx.CountUnits(at.Scope(), domain.UnitFilter{})
		if err != nil {
			return w, err
		}
		w = Walk{WholeSite: wholeSite, All: counts.Total(), Listed: counts.Total()}
		if w.ToDo, err = tx.CountDoorsToVisit(at.ID); err != nil {
			return w, err
		}
		var visited []store.Door
		if !wholeSite {
			if visited, err = tx.DoorsVisited(at.ID, tx.Now.Add(-StaysListed)); err != nil {
				return w, err
			}
			w.Listed = w.ToDo + len(visited)
		}
		doors, err := w.firstDoors(tx, at.ID, visited, min(page.Number*page.Size, w.Listed))
		if err != nil {
			return w, err
		}
		w.Stops, err = stopsAt(tx, doors[min((page.Number-1)*page.Size, len(doors)):])
		return w, err
	})
}

// firstDoors reads zone after zone, and no further than it must.
func (w Walk) firstDoors(tx *store.Tx, location domain.LocationID, visited []store.Door, n int) (doors []store.Door, err error) {
	zones, err := tx.Zones(location)
	if err != nil {
		return nil, err
	}
	zones = append(zones, domain.Zone{})
	slices.SortStableFunc(zones, func(a, b domain.Zone) int { return cmp.Compare(text.SortKey(a.Name), text.SortKey(b.Name)) })
	for i := 0; i < len(zones) && len(doors) < n; i++ {
		here, err := tx.Doors(location, zones[i].ID, w.WholeSite, n-len(doors))
		if err != nil {
			return nil, err
		}
		for _, door := range visited {
			if door.Zone == zones[i].ID {
				here = append(here, door)
			}
		}
		slices.SortFunc(here, func(a, b store.Door) int {
			return cmp.Or(cmp.Compare(a.SortKey, b.SortKey), cmp.Compare(a.Unit, b.Unit))
		})
		doors = append(doors, here...)
	}
	return doors[:min(len(doors), n)], nil
}

func stopsAt(tx *store.Tx, doors []store.Door) ([]Stop, error) {
	ids := make([]domain.UnitID, len(doors))
	for i, door := range doors {
		ids[i] = door.Unit
	}
	units, err := tx.ListedUnitsByID(ids)
	stops := make([]Stop, len(units))
	for i, u := range units {
		stops[i] = Stop{ListedUnit: u, Overlocked: doors[i].Overlocked, JustVisited: doors[i].ChangedAt.After(tx.Now.Add(-StaysListed))}
	}
	return stops, err
}
