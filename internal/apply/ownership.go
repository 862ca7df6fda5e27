package apply

import (
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// checkOwner refuses a change to facts that its author does not own.
func (p *planner) checkOwner(u *unitDraft, c *Change) *fault.Error {
	if u == nil {
		return nil
	}
	unit := &u.After
	if !p.byStaff() {
		if unit.Source.Type == domain.Standalone || unit.Source.Type == p.batch.Source.Type || unit.Archived() && c.Listed.Or(false) {
			return nil
		}
		return ownedElsewhere("Unit "+unit.Name, unit.Source.Type)
	}

	written := c.Mentions()
	if c.Tenant.Mentioned() {
		written |= fact.KindsOf(fact.Occupancy)
	}
	if unit.Archived() && !c.Listed.Or(false) && (written != 0 || c.Override.Mentioned()) {
		return fault.New(fault.Conflict, "Unit %s is archived. Restore it first.", unit.Name).WithCode(CodeArchived)
	}
	if c.Unit != 0 && c.Name.Or(unit.Name) != unit.Name {
		written |= fact.KindsOf(fact.Name)
	}
	if c.Listed.Or(!unit.Archived()) == unit.Archived() {
		written |= fact.KindsOf(fact.Listed)
	}
	if written&^p.Location.EditableFacts(unit.Source.Type) != 0 {
		return ownedElsewhere("Unit "+unit.Name, unit.Source.Type)
	}
	return nil
}

func ownedElsewhere(what string, owner domain.SourceType) *fault.Error {
	if owner == domain.Pull {
		return fault.New(fault.Conflict, "%s is synced from a PMS. Change it there.", what).WithCode(CodePullOwned)
	}
	return fault.New(fault.Conflict, "%s is kept by a partner's system. Change it there.", what).WithCode(CodePushOwned)
}

// changeSources connects and disconnects, and then refuses a source that may not write here.
func (p *planner) changeSources() error {
	b, sources := p.batch, &p.Location.Sources
	switch b.Disconnect {
	case domain.Pull:
		p.release(domain.Pull)
		*sources = domain.Sources{PushRefused: sources.PushRefused}
	case domain.Push:
		p.release(domain.Push)
		sources.PushRefused = true
	default:
	}

	switch b.Source.Type {
	case domain.Pull:
		if b.Connect && sources.PullSource != "" && sources.PullSource != b.Source.Identifier {
			return fault.New(fault.Conflict, "%s is connected to another PMS. Disconnect that first.", p.Location.Name)
		}
		if b.Connect {
			sources.PullSource, sources.PullFacts = b.Source.Identifier, b.Reads
		}
		if sources.PullSource == "" || sources.PullSource != b.Source.Identifier {
			return fault.New(fault.Conflict, "This PMS is no longer connected to %s.", p.Location.Name).WithCode(CodeDisconnected)
		}
	case domain.Push:
		if sources.PushRefused = sources.PushRefused && !b.Connect; sources.PushRefused {
			return fault.New(fault.Conflict, "%s no longer takes partner pushes. An admin can connect them again.", p.Location.Name).WithCode(CodeDisconnected)
		}
	default:
	}
	return nil
}

// release hands a source's units and tenants to staff, with facts and access untouched.
func (p *planner) release(source domain.SourceType) {
	for _, u := range p.units {
		if u.After.Source.Type != source {
			continue
		}
		// The location's sweep time is about to go, so each unit keeps its own copy.
		for _, kind := range fact.All.List() {
			u.observed.Facts[kind] = p.lastObserved(u, kind)
		}
		if source == domain.Pull && p.Location.SweptAt.After(u.observed.ConfirmedAt) {
			u.observed.ConfirmedAt = p.Location.SweptAt
		}
		u.observedChanged = true
		p.setOwner(u, domain.Source{Type: domain.Standalone}, "")
		if u.After.Billing.Ledger.Entries > 0 || u.After.Occupied && !u.After.Balance.IsZero() { // the ledger takes over from the source
			u.open(u.Account(), p.batch.Author, "As the source left it")
		}
	}
	for _, t := range p.allTenants {
		if t.Source == source {
			p.setTenantKey(t, domain.Standalone, "")
		}
	}
}

// setOwner gives a unit to a source, and forgets what another kind of source called things.
func (p *planner) setOwner(u *unitDraft, source domain.Source, externalID string) {
	unit := &u.After
	delete(p.unitByKey, externalKey{unit.Source.Type, unit.ExternalID})
	if unit.Source.Type != source.Type {
		unit.PMSTenantID, unit.LedgerID = "", ""
	}
	unit.Source, unit.ExternalID = source, externalID
	if externalID != "" {
		p.unitByKey[externalKey{source.Type, externalID}] = u
	}
}

// closeRoster archives the PMS's units that its roster left out, and notes the sweep's time.
func (p *planner) closeRoster() {
	for _, u := range p.units {
		unlisted := u.After.Source.Type == domain.Pull && u.After.Source == p.batch.Source && !u.Named && !p.claimed[u]
		if unlisted && !u.After.Archived() && p.isFresh(u, fact.Listed) {
			u.After.ArchivedAt = p.now
		}
	}
	if p.observedAt.After(p.Location.SweptAt) {
		p.Location.SweptAt = p.observedAt
	}
}
