package apply

import (
	"slices"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// Commit writes the plan, and gives its new rows their ids.
// It must run once, in the write that made the plan.
func (p *Plan) Commit(tx *store.Tx) error {
	if p.batch.Supposing != nil {
		return errSupposed
	}
	return tx.Gather(len(p.writes), func() error { return p.write(tx) })
}

func (p *Plan) write(tx *store.Tx) error {
	for _, write := range []func(store.FactWriter) error{p.writeLocation, p.markWritten, p.writeReunions, p.writeTenants, p.writeUnits, p.writeTenancies, p.writeLedgers, p.writeDayCounts, p.writeHistory, p.writeKeys, p.writeSales, p.writeGates, p.queueNotices, p.writeWebhookEvents} {
		if err := write(store.FactWriter{Tx: tx}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) policyChanged() bool { return !p.Location.Policy.Equal(p.locationBefore.Policy) }

// hasChanges reports whether there is anything to tell open pages and the activity log.
func (p *Plan) hasChanges() bool {
	return len(p.Units) > 0 || len(p.tenants) > 0 || len(p.Keys) > 0 || p.policyChanged() || p.batch.AlwaysLog
}

func (p *Plan) writeLocation(tx store.FactWriter) error {
	if p.hasChanges() || p.Location.PullFacts != p.locationBefore.PullFacts {
		if err := tx.BumpRevision(p.Location.ID); err != nil {
			return err
		}
	}
	if p.policyChanged() {
		if err := tx.SetPolicy(p.Location.ID, p.Location.Policy, p.batch.Author); err != nil {
			return err
		}
	}
	if !p.Location.LateFee.Equal(p.locationBefore.LateFee) {
		if err := tx.SetLateFee(p.Location.ID, p.Location.LateFee); err != nil {
			return err
		}
	}
	if p.Location.Sources != p.locationBefore.Sources {
		return tx.SetSources(p.Location.ID, p.Location.Sources)
	}
	return nil
}

func (p *Plan) writeTenants(tx store.FactWriter) error {
	// Ids that change hands are freed first, or two records would briefly share one.
	for _, t := range p.tenants {
		if freed := *t.before; freed.ExternalID != "" && (freed.ExternalID != t.ExternalID || freed.Source != t.Source) {
			freed.ExternalID = ""
			if err := tx.UpdateTenant(&freed); err != nil {
				return err
			}
		}
	}
	created := make(map[domain.TenantID]*domain.Tenant, len(p.tenants))
	for _, t := range slices.Concat(p.tenants, p.reconfirmed) {
		draftID, write := t.ID, tx.UpdateTenant
		if draftID < 0 {
			write = tx.InsertTenant
		}
		if err := write(&t.Tenant); err != nil {
			return err
		}
		created[draftID] = &t.Tenant
		if t.MergedInto != t.before.MergedInto {
			if err := tx.MoveTenancies(t.ID, t.MergedInto); err != nil {
				return err
			}
		}
	}
	for i := range p.Keys {
		if k := &p.Keys[i]; k.TenantID < 0 {
			k.TenantID = created[k.TenantID].ID
		}
	}
	for _, u := range p.writes {
		if u.After.TenantID < 0 {
			u.After.TenantID = u.TenantAfter.ID
		}
		if u.After.Doubt.Former < 0 {
			u.After.Doubt.Former = created[u.After.Doubt.Former].ID
		}
		if u.After.LapsedTenantID < 0 {
			u.After.LapsedTenantID = created[u.After.LapsedTenantID].ID
		}
	}
	return nil
}

func (p *Plan) writeUnits(tx store.FactWriter) error {
	if err := p.numberTenancies(tx); err != nil {
		return err
	}
	for _, u := range p.writes {
		if row := u.interim(); row != u.Before {
			if err := tx.UpdateUnit(u.Before, row); err != nil {
				return err
			}
		}
	}
	counts := map[domain.SourceType]*domain.Counts{domain.Standalone: {}, domain.Push: {}, domain.Pull: {}}
	for _, u := range p.writes {
		if err := p.writeUnit(tx, u); err != nil {
			return err
		}
		if !u.Created && !u.Before.Archived() {
			counts[u.Before.Source.Type][u.Before.Decision.Outcome]--
		}
		if !u.After.Archived() {
			counts[u.After.Source.Type][u.After.Decision.Outcome]++
		}
	}
	for _, u := range p.writes { // apart from the units' updates, so that they can be gathered
		if u.observedChanged {
			u.observed.UnitID = u.After.ID
			if err := tx.SaveObservations(&u.observed); err != nil {
				return err
			}
		}
	}
	for source, delta := range counts {
		if err := tx.AddToCounts(p.Location.ID, source, *delta); err != nil {
			return err
		}
	}
	return nil
}

// interim returns the unit's row once it has let go of any lock or id that another may be taking.
func (u *unitDraft) interim() *domain.Unit {
	before, after := u.Before, &u.After
	keepsLock := before.LockID == 0 || before.LockID == after.LockID
	keepsID := before.ExternalID == "" || before.ExternalID == after.ExternalID && before.Source == after.Source
	if keepsLock && keepsID {
		return before
	}
	freed := *before
	freed.LockID, freed.ExternalID = 0, ""
	return &freed
}

func (p *Plan) writeUnit(tx store.FactWriter, u *unitDraft) (err error) {
	if u.Created {
		p.created[u.After.ID] = u
		err = tx.InsertUnit(&u.After)
	} else if u.rewritesRow() {
		err = tx.UpdateUnit(u.interim(), &u.After)
	}
	if err != nil {
		return err
	}
	return p.writeOverrides(tx, u)
}
