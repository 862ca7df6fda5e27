package apply

import (
	"cmp"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
)

// tenantDraft is a tenant's record as the batch has left it so far.
type tenantDraft struct {
	domain.Tenant
	before *domain.Tenant // blank for a new record
}

// changed is false for a record whose details were only heard again.
func (t *tenantDraft) changed() bool {
	now := t.Tenant
	now.ObservedAt = t.before.ObservedAt
	return now != *t.before
}

// idFor returns what a unit's own source calls this tenant, if anything.
func (t *tenantDraft) idFor(unit *domain.Unit) string {
	if t.Source == domain.Standalone || t.Source != unit.Source.Type {
		return ""
	}
	return t.ExternalID
}

func (p *planner) addTenant(t *tenantDraft) {
	p.allTenants = append(p.allTenants, t)
	p.tenantByID[t.ID] = t
	p.setTenantKey(t, t.Source, t.ExternalID)
}

func (p *planner) setTenantKey(t *tenantDraft, source domain.SourceType, externalID string) {
	delete(p.tenantByKey, externalKey{t.Source, t.ExternalID})
	t.Source, t.ExternalID = source, externalID
	if externalID != "" {
		p.tenantByKey[externalKey{source, externalID}] = t
	}
}

// onFile returns the record that a change names, or nil if there is none yet.
func (p *planner) onFile(named Tenant) *tenantDraft {
	switch {
	case named.ID != 0:
		return p.tenantByID[named.ID]
	case named.ExternalID != "":
		return p.tenantByKey[externalKey{p.batch.Source.Type, named.ExternalID}]
	default:
		return p.tenantGroups[named.Group]
	}
}

// createTenant starts a record, from what is known of the sitting tenant if it is the same person.
func (p *planner) createTenant(named Tenant, samePerson *tenantDraft) *tenantDraft {
	t := &tenantDraft{before: p.noTenant, Tenant: domain.Tenant{
		ID: domain.TenantID(-1 - len(p.allTenants)), CompanyID: p.Location.CompanyID, LocationID: p.Location.ID,
		Source: p.batch.Source.Type, ExternalID: named.ExternalID, ObservedAt: p.observedAt,
	}}
	if samePerson != nil {
		t.Person = samePerson.Person
	}
	p.addTenant(t)
	if named.Group != "" {
		p.tenantGroups[named.Group] = t
	}
	return t
}

func (p *planner) mayEdit(t *tenantDraft) bool {
	return t.Source == domain.Standalone || t.Source == p.batch.Source.Type
}

// correct writes a tenant's details, unless a newer update changed or confirmed them.
func (p *planner) correct(t *tenantDraft, details fact.Details) {
	if !p.batch.ObservedAt.IsZero() && p.observedAt.Before(t.ObservedAt) {
		return
	}
	corrected := withDetails(t.Person, details)
	if corrected != t.Person {
		corrected = person.WithoutStandIns(corrected)
	}
	// Only a PMS's updates come out of order, and a sweep's time is kept once for the location.
	confirms := p.batch.Source.Type == domain.Pull && !p.batch.Roster && (details.Phone.Mentioned() || details.Email.Mentioned())
	if corrected != t.Person || confirms {
		t.Person, t.ObservedAt = corrected, p.observedAt
	}
}

func withDetails(p domain.Person, d fact.Details) domain.Person {
	return domain.Person{
		FirstName: d.FirstName.Or(p.FirstName), LastName: d.LastName.Or(p.LastName),
		Phone: d.Phone.Or(p.Phone), Email: d.Email.Or(p.Email),
	}
}

func (p *planner) changeTenant(c *TenantChange) error {
	t := p.tenantByID[c.Tenant]
	if t == nil || t.MergedInto != 0 {
		return fault.Missing("tenant")
	}
	if !p.mayEdit(t) {
		return ownedElsewhere(t.Label(), t.Source)
	}
	if c.MergeInto != 0 {
		return p.merge(t, p.tenantByID[c.MergeInto])
	}
	p.correct(t, c.Details)

	id, mentioned := c.ExternalID.Get()
	if !mentioned {
		return nil
	}
	if other := p.tenantByKey[externalKey{p.batch.Source.Type, id}]; other != nil && other != t {
		return fault.New(fault.Conflict, "The id %s already belongs to another tenant.", id).WithCode(CodeTenantIDTaken)
	}
	p.setTenantKey(t, p.batch.Source.Type, id)
	if !p.byStaff() { // units do not carry a spreadsheet's ids, and it may bring thousands
		p.moveUnits(t, t)
	}
	return nil
}

// merge folds a duplicate into the record that is kept. Its tenancies carry on as they were.
func (p *planner) merge(duplicate, kept *tenantDraft) error {
	if kept == nil || kept.MergedInto != 0 {
		return fault.Missing("tenant")
	}
	if kept == duplicate {
		return fault.New(fault.Invalid, "Choose two different records to merge.")
	}
	p.fold(duplicate, kept)
	return nil
}

func (p *planner) fold(duplicate, kept *tenantDraft) {
	if p.mayEdit(kept) {
		kept.Phone, kept.Email = cmp.Or(kept.Phone, duplicate.Phone), cmp.Or(kept.Email, duplicate.Email)
	}
	externalID := duplicate.ExternalID
	p.setTenantKey(duplicate, duplicate.Source, "")
	if kept.ExternalID == "" && kept.Source == duplicate.Source {
		p.setTenantKey(kept, kept.Source, externalID)
	}
	duplicate.MergedInto = kept.ID
	p.moveUnits(duplicate, kept)
	p.moveDoubts(duplicate, kept)
}

func (p *planner) moveUnits(from, to *tenantDraft) {
	for _, u := range p.units {
		switch from.ID {
		case u.After.TenantID:
			u.After.TenantID, u.After.PMSTenantID = to.ID, to.idFor(&u.After)
		case u.After.LapsedTenantID:
			u.After.LapsedTenantID = to.ID
		}
	}
}
