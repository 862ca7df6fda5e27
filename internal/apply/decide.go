package apply

import (
	"cmp"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// decide asks the engine about every unit in hand, one tenant's units at a time.
func (p *planner) decide() {
	live := make([]*unitDraft, 0, len(p.units))
	for _, u := range p.units {
		u.After.HasEntryPoint = p.zones[u.After.ZoneID].Gated
		u.expireOverrides(p.now)
		if u.After.Archived() {
			u.After.Decision, u.After.Outlook = access.Decision{}, domain.Outlook{}
		} else {
			live = append(live, u)
		}
	}
	slices.SortFunc(live, func(a, b *unitDraft) int { return cmp.Compare(a.After.TenantID, b.After.TenantID) })

	moment := p.Location.Policy.At(p.now)
	var inputs []access.Unit
	var decisions []access.Decision
	for len(live) > 0 {
		n, tenant := 1, live[0].After.TenantID
		for tenant != 0 && n < len(live) && live[n].After.TenantID == tenant {
			n++
		}
		inputs, decisions = inputs[:0], slices.Grow(decisions[:0], n)[:n]
		for _, u := range live[:n] {
			inputs = append(inputs, u.After.EngineInput())
		}
		moment.Decide(inputs, decisions)
		for i, u := range live[:n] {
			u.After.Decision = decisions[i]
		}
		p.updateOutlook(live[:n])
		live = live[n:]
	}
}

// collect picks out what has to be written.
func (p *planner) collect() {
	for _, t := range p.allTenants {
		if t.changed() {
			p.tenants = append(p.tenants, t)
		} else if t.Tenant != *t.before {
			p.reconfirmed = append(p.reconfirmed, t)
		}
		if t.changed() && t.before.ID != 0 {
			p.Tenants = append(p.Tenants, t.Tenant)
		}
	}
	sortKeys := map[*unitDraft]string{}
	for _, u := range p.units {
		u.TenantBefore, u.TenantAfter = p.noTenant, p.noTenant
		if t := p.tenantByID[u.Before.TenantID]; t != nil {
			u.TenantBefore = t.before
		}
		if t := p.tenantByID[u.After.TenantID]; t != nil {
			u.TenantAfter = &t.Tenant
		}
		u.Changed = u.Created || u.After.Doubt.Former != u.Before.Doubt.Former || u.Turnover || u.newOverride || !u.After.Equal(&u.Before.UnitState) ||
			u.After.Archived() != u.Before.Archived() || u.After.Decision.Outcome != u.Before.Decision.Outcome ||
			u.TenantAfter.Person != u.TenantBefore.Person
		if u.Changed {
			u.After.Version++
			u.After.UpdatedAt = p.now
			p.changed, sortKeys[u] = append(p.changed, u), text.SortKey(u.After.Name)
		}
		if u.rewritesRow() {
			u.After.EvaluatedAt = p.now
		}
		if !u.Changed && (u.rewritesRow() || u.observedChanged) {
			p.writes = append(p.writes, u)
		}
	}
	slices.SortFunc(p.changed, func(a, b *unitDraft) int {
		return cmp.Or(cmp.Compare(sortKeys[a], sortKeys[b]), cmp.Compare(a.After.ID, b.After.ID))
	})
	for _, u := range p.changed {
		p.Units = append(p.Units, u.change())
	}
	p.writeInListOrder()
}

// writeInListOrder stores new units and tenants in the order that lists read them,
// so that a page of the list lies on a few pages of the database and not on fifty.
func (p *planner) writeInListOrder() {
	p.writes = append(p.writes, p.changed...)
	if len(p.tenants) < 2 {
		return
	}
	firstUnit := make(map[domain.TenantID]int, len(p.changed))
	for i, u := range slices.Backward(p.changed) {
		firstUnit[u.After.TenantID] = i
	}
	slices.SortStableFunc(p.tenants, func(a, b *tenantDraft) int { return cmp.Compare(firstUnit[a.ID], firstUnit[b.ID]) })
}

// rewritesRow is also true when only the next change moved, which is not history.
func (u *unitDraft) rewritesRow() bool {
	return u.Changed || u.decidedAhead || u.After.Doubt != u.Before.Doubt || !u.After.Decision.Equal(u.Before.Decision) || !u.After.Outlook.Equal(u.Before.Outlook)
}

// Outdated returns the units whose stored decision, outlook or hardware flag is not what the plan found.
func (p *Plan) Outdated() []*domain.UnitChange {
	return slices.DeleteFunc(p.Loaded(), func(u *domain.UnitChange) bool {
		return u.After.Decision.Equal(u.Before.Decision) && u.After.Outlook.Equal(u.Before.Outlook) && u.After.HasEntryPoint == u.Before.HasEntryPoint
	})
}
