package apply

import (
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
)

// applyTenant settles whether a change names the sitting tenant, and then who has the unit.
func (n *update) applyTenant(c *Change) {
	u := n.unit
	named := c.Tenant.Or(Tenant{})
	if named.isNobody() || !c.Occupied.Or(true) {
		n.applyOccupancy(c)
		return
	}
	holder, verdict := n.holder(&u.After), n.compare(&u.After, named, c)
	same, answered := c.SamePerson.Get()
	if answered = answered && holder != nil; !answered {
		same = verdict.IsSame()
	}
	if n.namesHolder = same; !same {
		n.displaced = holder
	}
	var sitting *unitDraft
	if verdict == person.Unsure && !answered && !n.batch.Asked && u.After.Occupied {
		sitting = new(*u)
	}
	n.applyOccupancy(c)
	if n.dropped.Has(fact.Occupancy) {
		return
	}
	u.Unsure, u.Renamed = u.Unsure || verdict == person.Unsure, u.Renamed || verdict == person.Renamed
	if sitting != nil {
		n.keepInDoubt(sitting, holder)
	}
}

// compare says whether a change names the person whose tenancy it already is.
func (p *planner) compare(unit *domain.Unit, named Tenant, c *Change) person.Verdict {
	holder, record := p.holder(unit), p.onFile(named)
	theirs := person.Description{ID: named.ExternalID, MoveIn: c.MoveIn.Or(civil.Date{})}
	if record != nil {
		theirs.Person = record.Person
		if record.Source == p.batch.Source.Type {
			theirs.ID = record.ExternalID
		}
	}
	theirs.Person = withDetails(theirs.Person, named.Details)
	switch {
	case holder == nil:
		if unit.Occupied && (unit.PMSTenantID == "" || unit.PMSTenantID == theirs.ID) {
			return person.Same // we are learning who has been there all along
		}
		return person.Different
	case holder == record && (named.ExternalID == "" || p.byStaff() || theirs.Person == holder.Person):
		return person.Same
	case p.byStaff(), named.ID != 0 && theirs.ID == "":
		return person.Different // they chose another record
	}
	ours := person.Description{Person: holder.Person, ID: unit.PMSTenantID, MoveIn: unit.MoveIn}
	switch {
	case holder == record:
		ours.ID = theirs.ID
	case holder.before.ID == 0:
	case ours.ID == "" && unit.LapsedTenantID != 0 && holder.before.Source == p.batch.Source.Type:
		ours.ID = holder.before.ExternalID
	default:
		ours.Person = holder.before.Person // as they were before this batch spoke of their other units
	}
	if ours.ID != "" && theirs.ID != "" && ours.ID != theirs.ID {
		return person.Rule{}.Compare(ours, theirs) // no contact can matter, which spares counting them
	}
	return person.Rule{Census: p.takeCensus()}.Compare(ours, theirs)
}

// takeCensus counts who gives each phone and email, on file or in the batch.
func (p *planner) takeCensus() *person.Census {
	if p.census != nil {
		return p.census
	}
	p.census = &person.Census{}
	for _, t := range p.allTenants {
		if t.MergedInto == 0 {
			p.census.Add(t.before.Person)
		}
	}
	for _, t := range p.sharers {
		p.census.Add(t.Person)
	}
	for i := range p.batch.Changes {
		p.census.Add(withDetails(domain.Person{}, p.batch.Changes[i].Tenant.Or(Tenant{}).Details))
	}
	return p.census
}

// link ties a unit to its tenant's record, or keeps note of whose it is while it has none.
func (n *update) link(unit *domain.Unit, named Tenant) {
	holder := n.holder(unit)
	if named.isNobody() || named.Unlisted {
		unit.TenantID, unit.PMSTenantID = 0, named.ExternalID
		if holder != nil {
			unit.LapsedTenantID = holder.ID
		}
		return
	}
	record := n.onFile(named)
	if record != nil && record == n.displaced && named.ID == 0 {
		n.setTenantKey(record, record.Source, "") // the id has passed to someone else
		record = nil
	}
	switch {
	case record != nil:
	case holder != nil && named.ExternalID == "" && named.Group == "":
		record = holder
	case holder != nil && !n.byStaff() && (holder.Source == domain.Standalone || holder.Source == n.batch.Source.Type && holder.ExternalID == ""):
		record = holder // the same person, so the record stays and takes the new id
		n.setTenantKey(record, n.batch.Source.Type, named.ExternalID)
	default:
		record = n.createTenant(named, holder)
	}
	if n.mayEdit(record) {
		n.correct(record, named.Details)
	}
	unit.TenantID, unit.LapsedTenantID, unit.PMSTenantID = record.ID, 0, record.idFor(unit)
}

// loadSharers reads who else gives a phone or email by which a small batch could be taken to name a tenant in hand.
func (l *lookup) loadSharers(b *Batch) {
	for i := 0; i < len(b.Changes) && b.Source.Type != domain.Standalone; i++ {
		named := b.Changes[i].Tenant.Or(Tenant{})
		phone, email := named.Phone.Or(""), named.Email.Or("")
		inQuestion := slices.ContainsFunc(l.tenants, func(t domain.Tenant) bool {
			known := t.Source == b.Source.Type && t.ExternalID == named.ExternalID && withDetails(t.Person, named.Details) == t.Person
			return !known && (phone != "" && phone == t.Phone || email != "" && email == t.Email)
		})
		if !inQuestion {
			continue
		}
		if sharers, err := l.tx.TenantsReachedAt(l.location.ID, phone, email); l.found(err) {
			l.sharers = append(l.sharers, sharers...)
		}
	}
}
