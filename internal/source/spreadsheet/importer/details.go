package importer

import (
	"cmp"
	"strconv"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/source/spreadsheet/rentroll"
)

// introduce gives one person's rows a new record.
func (m *tenantMatcher) introduce(rows []*claim) {
	p := m.combine(rows, domain.Person{})
	tenant := apply.Tenant{Group: strconv.Itoa(rows[0].Number), Details: detailsOf(p, "")}
	if m.takeID(p.ID) {
		tenant.ExternalID = p.ID
	}
	assign(rows, tenant)
}

// describe gives one person's rows a record on file, with its details corrected.
func (m *tenantMatcher) describe(rows []*claim, record *domain.Tenant) {
	p := m.combine(rows, record.Person)
	tenant := apply.Tenant{ID: record.ID, Details: detailsOf(p, record.FullName())}
	renamed := p.Name() != "" && record.FullName() != "" && !person.NamesAgree(p.Name(), record.FullName())
	switch {
	case record.Source != domain.Standalone || !renamed:
	case m.unlisted[record.ID]:
		tenant.Details = fact.Details{}
		m.warn(rows[0].line, rentroll.Tenant, p.Name(), "This is taken to be %s, whose other units the file does not list, so their details were left as they are.", record.FullName())
	default:
		m.warn(rows[0].line, rentroll.Tenant, p.Name(), "This is taken to be %s, with a correction of their name, so they keep their access.", record.FullName())
	}
	if record.Source == domain.Standalone && !hasID(record, p.ID) && m.takeID(p.ID) {
		m.idsTaken = append(m.idsTaken, apply.TenantChange{Tenant: record.ID, ExternalID: fact.Set(p.ID)})
	}
	assign(rows, tenant)
}

func assign(rows []*claim, tenant apply.Tenant) {
	for _, c := range rows {
		c.change.Tenant = fact.Set(tenant)
		if c.stays {
			c.change.SamePerson = fact.Set(true) // the tenancy goes on, even under another record
		}
	}
}

// detailsOf keeps a phone or email that the file lacks, since rent rolls often leave them out.
func detailsOf(p rentroll.Person, nameOnFile string) (d fact.Details) {
	if p.Name() != "" && p.Name() != nameOnFile {
		d.FirstName, d.LastName = fact.Set(p.FirstName), fact.Set(p.LastName)
	}
	if p.Phone != "" {
		d.Phone = fact.Set(p.Phone)
	}
	if p.Email != "" {
		d.Email = fact.Set(p.Email)
	}
	return d
}

// combine takes each detail from the first of one person's rows that has it. A detail on file
// that any of them repeats stands, so that one row cannot change it under the others' units.
func (m *tenantMatcher) combine(rows []*claim, onFile domain.Person) (p rentroll.Person) {
	for _, c := range rows {
		next := c.Tenant
		if p.Name() == "" || next.Name() != "" && next.Name() == onFile.FullName() {
			p.FirstName, p.LastName = next.FirstName, next.LastName
		}
		if p.Phone == "" || next.Phone != "" && next.Phone == onFile.Phone {
			p.Phone = next.Phone
		}
		if p.Email == "" || next.Email != "" && next.Email == onFile.Email {
			p.Email = next.Email
		}
		p.ID = cmp.Or(p.ID, next.ID)
	}
	for i, c := range rows {
		other := rows[0]
		if i == 0 {
			other = rows[len(rows)-1]
		}
		differs := func(field rentroll.Field, kept, given string) {
			if given != "" && given != kept && (field != rentroll.Tenant || !person.NamesAgree(kept, given)) {
				m.warn(c.line, field, given, "This is the same tenant as in row %d, so %s was kept.", other.Number, kept)
			}
		}
		differs(rentroll.Tenant, p.Name(), c.Tenant.Name())
		differs(rentroll.Phone, p.Phone, c.Tenant.Phone)
		differs(rentroll.Email, p.Email, c.Tenant.Email)
	}
	return p
}
