package apply

import (
	"cmp"

	"hasp/internal/store"
)

func (p *Plan) writeHistory(tx *store.Tx) error {
	activity, err := p.writeActivity(tx)
	if err != nil {
		return err
	}
	for _, u := range p.Units {
		entry := store.HistoryEntry{
			UnitID: u.After.ID, Version: u.After.Version, LocationID: p.Location.ID, ActivityID: activity,
			At: tx.Now, Author: p.batch.Author, Note: u.note,
			Before: p.Snapshot(&u.Before, u.TenantBefore), After: p.Snapshot(&u.After, u.TenantAfter),
		}
		if u.Before.LockID != u.After.LockID {
			if err := nameLocks(tx, &entry.Before, &entry.After); err != nil {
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
func (p *Plan) Snapshot(u *store.Unit, tenant store.Tenant) store.Snapshot {
	return store.Snapshot{
		UnitState: u.UnitState, Outcome: u.Decision.Outcome, Archived: u.Archived(),
		Tenant: tenant.Person, ZoneName: p.zones[u.ZoneID].Name,
	}
}

func nameLocks(tx *store.Tx, snapshots ...*store.Snapshot) error {
	for _, s := range snapshots {
		if s.LockID != 0 {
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
func (p *Plan) writeActivity(tx *store.Tx) (store.ActivityID, error) {
	b := p.batch
	if b.Author.Via == store.ViaClock || b.Author.Via == store.ViaRent || !p.isNews() {
		return 0, nil
	}
	activity := store.Activity{
		CompanyID: p.Location.CompanyID, LocationID: p.Location.ID, Author: b.Author,
		Topic: cmp.Or(b.Topic, store.TopicFacts), Summary: b.Summary,
	}
	if named := p.Where(func(u *UnitChange) bool { return u.Named }); len(named) == 1 {
		activity.UnitID = named[0].After.ID
	}
	if activity.Summary == "" {
		activity.Summary = p.summary()
	}
	err := tx.InsertActivity(&activity)
	return activity.ID, err
}
