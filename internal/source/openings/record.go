// Package openings records what apps report of opening and closing locks, gates and doors.
package openings

import (
	"cmp"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/logkey"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/idempotency"
	"hasp/internal/store"
)

// A phone's clock can be wrong by a timezone, but no more than that is believed.
const maxAhead = 24 * time.Hour

var errNeverTheirs = fault.New(fault.Forbidden, "This lock or entry point has never been yours.").WithCode("hardware_not_yours")

// Report is an app's account of one attempt.
type Report struct {
	Hardware     logkey.Hardware
	HardwareULID string
	Key          logkey.Key
	Reason       string
	HappenedAt   civil.Stamp // now, if it is left out
}

// door is the hardware that a report is about.
type door struct {
	location domain.LocationID
	name     string
	lock     domain.Lock     // of a unit, or spare
	zones    []domain.ZoneID // of a gate or door
}

// Record keeps a report, and moves the unit's last opening forward if it tells of one.
func Record(by apitoken.Bearer, r Report) idempotency.Write[domain.AccessLog] {
	return idempotency.Write[domain.AccessLog]{Run: func(tx *store.Tx) (domain.AccessLog, []domain.LocationID, error) {
		log, err := record(tx, by, r)
		return log, []domain.LocationID{log.LocationID}, err
	}}
}

func record(tx *store.Tx, by apitoken.Bearer, r Report) (domain.AccessLog, error) {
	log := domain.AccessLog{HardwareULID: r.HardwareULID, Key: string(r.Key), Reason: r.Reason}
	if err := cmp.Or(by.RequirePerson(), r.check()); err != nil {
		return log, err
	}
	d, err := findDoor(tx, by.Reach, r)
	if err != nil {
		return log, err
	}
	// It writes a unit and refers to a tenant, whose rows the apply line takes in the other order.
	if err := tx.LockLocation(d.location); err != nil {
		return log, err
	}
	at, err := tx.LocationByID(d.location)
	if err != nil {
		return log, err
	}
	log.CompanyID, log.LocationID, log.Place = at.CompanyID, at.ID, at.Place()
	log.HardwareName, log.UnitID = d.name, d.lock.UnitID
	if log.HappenedAt = tx.Now; !r.HappenedAt.IsZero() {
		log.HappenedAt = r.HappenedAt.Instant(at.Policy.Zone)
	}
	if log.HappenedAt.Sub(tx.Now) > maxAhead {
		return log, fault.Field("happened_at", "This time is in the future.")
	}
	if err := attribute(tx, by, d, &log); err != nil {
		return log, err
	}
	if err := noteOnUnit(tx, &log); err != nil {
		return log, err
	}
	return log, tx.InsertAccessLog(&log)
}

func (r Report) check() error {
	var problems fault.Fields
	if !slices.Contains(r.Hardware.Keys(), r.Key) {
		problems.Add("key", "Send one of %s.", r.Hardware.Keys())
	}
	if r.Key.Result() == logkey.Failure && r.Reason == "" {
		problems.Add("reason", "Say why it failed.")
	}
	return problems.Err()
}

func findDoor(tx *store.Tx, reach domain.Scope, r Report) (d door, err error) {
	if r.Hardware == logkey.Lock {
		d.lock, err = tx.Lock(reach, r.HardwareULID)
		d.location, d.name = d.lock.LocationID, d.lock.Name
	} else {
		d.location, err = tx.EntryPointLocation(reach, r.HardwareULID)
	}
	if err != nil || r.Hardware == logkey.Lock && d.lock.EntryPointID == 0 {
		return d, err
	}
	points, err := tx.EntryPoints(d.location)
	for _, point := range points {
		if point.ULID == r.HardwareULID || point.ID == d.lock.EntryPointID {
			d.name, d.zones = point.Name, point.Zones
		}
	}
	return d, err
}

// attribute says who made the attempt. A tenant who has since lost access may still report,
// since an app that was offline sends its logs late, and a refusal is worth knowing of.
func attribute(tx *store.Tx, by apitoken.Bearer, d door, log *domain.AccessLog) error {
	if by.Kind == apitoken.Staff {
		if !permission.CarriesKeys(by.User) {
			return errNeverTheirs
		}
		log.PerformerULID, log.PerformerName = by.User.ULID, by.User.Name
		return nil
	}
	here := slices.IndexFunc(by.Records, func(t domain.Tenant) bool { return t.LocationID == d.location })
	if here < 0 {
		return errNeverTheirs
	}
	tenant := by.Records[here]
	past, err := tx.PastHardware(tenant.ID)
	if err != nil {
		return err
	}
	for _, held := range past {
		if held.LockID != 0 && held.LockID == d.lock.ID {
			log.UnitID = held.UnitID // the lock may since have moved to someone else's
		} else if !slices.Contains(d.zones, held.ZoneID) {
			continue
		}
		log.TenantID, log.PerformerULID, log.PerformerName = tenant.ID, tenant.ULID, tenant.Label()
		log.TenantExternalID = tenant.ExternalID
		return nil
	}
	return errNeverTheirs
}

func noteOnUnit(tx *store.Tx, log *domain.AccessLog) error {
	if log.UnitID == 0 {
		return nil
	}
	unit, err := tx.UnitByID(log.UnitID)
	log.UnitULID, log.UnitName = unit.ULID, unit.Name
	if key := logkey.Key(log.Key); err != nil || !key.Opening() || key.Result() != logkey.Successful {
		return err
	}
	if log.HappenedAt.After(tx.Now) { // a fast clock must not hide the openings that follow
		return tx.SetLastOpened(unit.ID, tx.Now)
	}
	return tx.SetLastOpened(unit.ID, log.HappenedAt)
}
