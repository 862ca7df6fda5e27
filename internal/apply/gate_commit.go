package apply

import (
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// writeSales forgets the sale date of an auction that is over.
func (p *Plan) writeSales(tx store.FactWriter) error {
	for _, u := range p.changed {
		if u.Before.Auction && (!u.After.Auction || u.Turnover && u.After.Occupied) {
			if err := tx.SetSaleDate(u.After.ID, civil.Date{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// concernsGates reports whether a code, a pass or a keypad's list could differ after the unit's change.
func (u *unitDraft) concernsGates() bool {
	b, a := u.Before, &u.After
	return b.Decision.Outcome.State() != a.Decision.Outcome.State() || b.OpensForTenant() != a.OpensForTenant() ||
		b.TenancyID != a.TenancyID || b.Holder() != a.Holder() || b.Auction != a.Auction || b.Archived() != a.Archived() ||
		b.ZoneID != a.ZoneID || b.LockID != a.LockID || b.Name != a.Name || u.TenantBefore.Person != u.TenantAfter.Person
}

// writeGates carries the plan through to codes, passes and keypads.
func (p *Plan) writeGates(tx store.FactWriter) error {
	var changed []*unitDraft
	var units []domain.UnitID
	for _, u := range p.changed {
		if u.concernsGates() {
			changed, units = append(changed, u), append(units, u.After.ID)
		}
	}
	rewired, coded := p.batch.EntryPointsBefore.Mentioned(), p.SetCodes != nil
	if len(changed) == 0 && !rewired && !coded {
		return nil
	}
	if used, err := tx.HasCodesOrKeypads(p.Location.ID); err != nil || !used && !coded {
		return err
	}
	g, err := OpenGates(tx.Tx, p.Location.ID)
	if err != nil {
		return err
	}
	g.activity = p.activity
	for _, u := range changed {
		if err := g.follow(u); err != nil {
			return err
		}
	}
	if coded {
		if err := p.SetCodes(g); err != nil {
			return err
		}
	}
	switch {
	case rewired:
		err = g.TouchAll()
	case len(units) > maxLookups:
		err = g.settlePasses(nil)
	case len(units) > 0:
		err = g.settlePasses(units)
	}
	if err != nil {
		return err
	}
	return g.Finish()
}

// follow keeps codes with the tenancies of one unit.
func (g *Gates) follow(u *unitDraft) error {
	was, is := u.Before.Holder(), u.After.Holder()
	g.touch(domain.Holder{TenantID: was})
	g.touch(domain.Holder{TenantID: is})
	if was != 0 && was != is {
		var became domain.TenantID
		if u.Before.TenancyID == u.After.TenancyID {
			became = is
		}
		if err := g.leave(was, became); err != nil {
			return err
		}
	}
	if u.reopened == nil {
		return nil
	}
	if err := g.revive(domain.Holder{TenantID: is}); err != nil {
		return err
	}
	return g.reviveGuests(u.reopened.ID)
}
