package gatesync

import (
	"time"

	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const (
	openingsEvery = 2 * time.Minute
	openingsLag   = 15 * time.Minute // how late a gate may report one and still be heard
)

func (r *round) openingsDue(k *domain.Keypad) time.Time {
	if r.askedAt.After(k.OpeningsAt) {
		return r.askedAt.Add(openingsEvery)
	}
	return k.OpeningsAt.Add(openingsEvery)
}

// readOpenings adds what the gate reports to the access log. Its failure is not the round's, so that it delays no lockout.
func (r *round) readOpenings() error {
	reporter, reports := r.gate.(gate.Reporter)
	began, called := r.db.Now(), r.called
	if !reports || began.Before(r.openingsDue(&r.keypad)) {
		return nil
	}
	openings, failure := reporter.Openings(r.ctx, r.keypad.OpeningsAt.Add(-openingsLag))
	return r.write(func(tx *store.Tx, k *domain.Keypad) error {
		if failure != nil { // a comparison will tell whether the whole link is down
			r.askedAt, r.called, k.CompareAt = began, called, earlier(k.CompareAt, k.CheckedAt.Add(watchedCompareEvery))
			return nil //nolint:nilerr // it must delay no lockout
		}
		if k.OpeningsAt = began; len(openings) == 0 {
			return nil
		}
		return logOpenings(tx, k, openings)
	})
}

func logOpenings(tx *store.Tx, k *domain.Keypad, openings []gate.Opening) error {
	at, err := tx.LocationByID(k.LocationID)
	if err != nil {
		return err
	}
	var placements map[string]*domain.Placement // read only if an opening is new
	for _, o := range openings {
		log := domain.AccessLog{
			CompanyID: at.CompanyID, LocationID: at.ID, HardwareULID: k.ULID, HardwareName: k.Name, HappenedAt: o.At,
			Key: "entry_point.open_successful", Visitor: domain.UnknownVisitor, PerformerName: "Somebody at the keypad",
		}
		if o.Refused {
			log.Key, log.Reason = "entry_point.open_blocked", "The keypad refused the code"
		}
		if logged, err := tx.Logged(&log); err != nil {
			return err
		} else if logged || o.At.IsZero() {
			continue
		}
		if placements == nil {
			if placements, err = byEntry(tx, k); err != nil {
				return err
			}
		}
		if p := placements[o.EntryID]; p != nil {
			if err := attribute(tx, &log, p.Holder); err != nil {
				return err
			}
		}
		if err := tx.InsertAccessLog(&log); err != nil {
			return err
		}
	}
	return nil
}

func byEntry(tx *store.Tx, k *domain.Keypad) (map[string]*domain.Placement, error) {
	placements, err := tx.Placements(k.ID)
	found := map[string]*domain.Placement{}
	for i := range placements {
		found[placements[i].Held.EntryID] = &placements[i]
	}
	delete(found, "")
	return found, err
}

func attribute(tx *store.Tx, log *domain.AccessLog, h domain.Holder) error {
	switch {
	case h.PassID != 0:
		pass, err := tx.PassByID(h.PassID)
		log.Visitor, log.PerformerULID, log.PerformerName = domain.PassVisitor, pass.ULID, pass.Name
		return err
	case h.TenantID != 0:
		tenant, err := tx.TenantByID(h.TenantID)
		log.Visitor, log.TenantID, log.PerformerULID, log.PerformerName = "", tenant.ID, tenant.ULID, tenant.Label()
		return err
	}
	return nil
}
