package demo

import (
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/logkey"
	"hasp/internal/identity/apitoken"
	"hasp/internal/source/openings"
	"hasp/internal/store"
)

const (
	visitDays   = 12  // how far back the openings go
	maxVisitors = 250 // of a site's units, so that a large demo is quick to make
)

// visit has some tenants come by during the last opening hours, and their apps report it.
func (s *site) visit(tx *store.Tx, daysAgo int) error {
	zone := s.location.Policy.Zone
	opens := civil.Of(tx.Now, zone).Start(zone).Add(7 * time.Hour)
	for i, id := range s.unitIDs[:min(len(s.unitIDs), maxVisitors)] {
		if (i*5+daysAgo)%(7+i%23) != 0 {
			continue
		}
		unit, err := tx.UnitByID(id)
		if err != nil {
			return err
		}
		at := opens.Add(time.Duration((i*131+daysAgo*47)%780) * time.Minute)
		if at.After(tx.Now) {
			at = at.Add(-24 * time.Hour)
		}
		if unit.TenantID == 0 || unit.UpdatedAt.After(at) { // the decision in hand is not the one that they met
			continue
		}
		if err := s.report(tx, unit, at, (i+daysAgo)%31 == 0); err != nil {
			return err
		}
	}
	return nil
}

// report tells of one tenant's try at their gate and then, if it opened, at their own lock.
func (s *site) report(tx *store.Tx, unit domain.Unit, at time.Time, lockFails bool) error {
	tenant, err := tx.TenantByID(unit.TenantID)
	if err != nil {
		return err
	}
	gates, err := tx.EntryPoints(s.location.ID)
	if err != nil {
		return err
	}
	gate := slices.IndexFunc(gates, func(e domain.EntryPoint) bool { return slices.Contains(e.Zones, unit.ZoneID) })
	if gate < 0 {
		return nil
	}
	tries := []openings.Report{{Hardware: logkey.EntryPoint, HardwareULID: gates[gate].ULID, Key: "entry_point.open_successful"}}
	if !unit.OpensForTenant() {
		tries[0].Key, tries[0].Reason = "entry_point.open_blocked", "No key for this gate"
	} else if unit.LockID != 0 {
		lock, err := tx.LockByID(unit.LockID)
		if err != nil {
			return err
		}
		if lockFails {
			tries = append(tries, openings.Report{Hardware: logkey.Lock, HardwareULID: lock.ULID, Key: "lock.open_failure", Reason: "The phone moved away too soon"})
		}
		tries = append(tries, openings.Report{Hardware: logkey.Lock, HardwareULID: lock.ULID, Key: "lock.open_successful"})
	}
	bearer := apitoken.Bearer{Kind: apitoken.Tenant, Reach: s.location.Scope(), Records: []domain.Tenant{tenant}}
	for i, try := range tries {
		if try.HappenedAt, err = civil.ParseStamp(at.Add(time.Duration(i) * 2 * time.Minute).Format(time.RFC3339)); err != nil {
			return err
		}
		if _, _, err := openings.Record(bearer, try).Run(tx); err != nil {
			return err
		}
	}
	return nil
}
