package apply

import (
	"cmp"

	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/store"
)

func (p *Plan) writeHistory(tx store.FactWriter) error {
	var err error
	if p.activity, err = p.writeActivity(tx.Tx); err != nil {
		return err
	}
	for _, u := range p.changed {
		entry := domain.HistoryEntry{
			UnitID: u.After.ID, Version: u.After.Version, LocationID: p.Location.ID, ActivityID: p.activity,
			At: tx.Now, Author: p.batch.Author, Note: u.note,
			Before: p.Snapshot(u.Before, u.TenantBefore), After: p.Snapshot(&u.After, u.TenantAfter),
		}
		if u.Before.LockID != u.After.LockID {
			if err := p.nameLocks(tx.Tx, &entry.Before, &entry.After); err != nil {
				return err
			}
		}
		if err := tx.AppendHistory(p.Location.CompanyID, &entry); err != nil {
			return err
		}
	}
	return nil
}

// Snapshot returns one side of a change as history keeps it, without its lock's serial.
func (p *Plan) Snapshot(u *domain.Unit, tenant *domain.Tenant) domain.Snapshot {
	return domain.Snapshot{
		UnitState: u.UnitState, Outcome: u.Decision.Outcome, Archived: u.Archived(),
		Tenant: tenant.Person, ZoneName: p.zones[u.ZoneID].Name,
	}
}

func (p *Plan) nameLocks(tx *store.Tx, snapshots ...*domain.Snapshot) error {
	for _, s := range snapshots {
		if lock, loaded := p.locks[s.LockID]; loaded {
			s.LockSerial = lock.Serial
		} else if s.LockID != 0 {
			lock, err := tx.LockByID(s.LockID)
			if err != nil {
				return err
			}
			s.LockSerial = lock.Serial
		}
	}
	return nil
}

// writeActivity records that somebody did something. The passing of time is nobody's doing.
func (p *Plan) writeActivity(tx *store.Tx) (domain.ActivityID, error) {
	b := p.batch
	if b.Author.Via == domain.ViaClock || b.Author.Via == domain.ViaRent || !p.hasChanges() {
		return 0, nil
	}
	activity := domain.Activity{
		CompanyID: p.Location.CompanyID, LocationID: p.Location.ID, Author: b.Author,
		Topic: cmp.Or(b.Topic, domain.TopicFacts), Summary: b.Summary,
	}
	if named := p.Where(func(u *domain.UnitChange) bool { return u.Named }); len(named) == 1 {
		activity.UnitID = named[0].After.ID
	}
	if activity.Summary == "" {
		activity.Summary = explain.Summary(p.Impact)
	}
	err := tx.InsertActivity(&activity)
	return activity.ID, err
}
