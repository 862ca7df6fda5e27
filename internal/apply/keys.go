package apply

import (
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/store"
)

// findKeyChanges compares the keys of every tenant whom the batch can have affected.
func (p *planner) findKeyChanges(points []domain.EntryPoint) {
	before, rewired := p.batch.EntryPointsBefore.Get()
	if !rewired {
		before = points
	}
	affected := map[domain.TenantID]bool{}
	for _, u := range p.changed {
		b, a := u.Before, &u.After
		if b.OpensForTenant() != a.OpensForTenant() || b.TenantID != a.TenantID || b.ZoneID != a.ZoneID || b.LockID != a.LockID {
			affected[b.TenantID], affected[a.TenantID] = true, true
		}
	}
	if len(affected) == 0 && !rewired {
		return
	}
	var units []*domain.UnitChange
	for _, u := range p.units {
		if rewired || affected[u.Before.TenantID] || affected[u.After.TenantID] {
			units = append(units, u.change())
		}
	}
	p.Keys = keyring.Changes(units, before, points)
}

func (p *Plan) writeKeys(tx store.FactWriter) error {
	for i := range p.Keys {
		k := &p.Keys[i]
		if u := p.created[k.UnitID]; u != nil {
			k.UnitID, k.DoorULID = u.After.ID, u.After.ULID
		}
		k.CompanyID, k.LocationID, k.ActivityID, k.At = p.Location.CompanyID, p.Location.ID, p.activity, tx.Now
		if err := tx.AppendKeyChange(k); err != nil {
			return err
		}
	}
	return nil
}
