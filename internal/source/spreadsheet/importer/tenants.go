package importer

import (
	"cmp"
	"slices"
	"strconv"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/rentroll"
)

// tenantMatcher settles which record each row means.
type tenantMatcher struct {
	*builder
	directory directory
	pinned    map[*domain.Tenant]bool // by some row's id
	mergeInto map[*domain.Tenant]*domain.Tenant
}

func (b *builder) sitting(l *line) *domain.Tenant {
	if l.unit == nil || !l.unit.Occupied {
		return nil
	}
	return b.tenants[cmp.Or(l.unit.TenantID, l.unit.LapsedTenantID)]
}

func (b *builder) matchTenants() {
	m := tenantMatcher{b, newDirectory(b.tenants), map[*domain.Tenant]bool{}, map[*domain.Tenant]*domain.Tenant{}}
	claims := m.claims()
	records := make(map[*claim]*domain.Tenant, len(claims))
	for _, group := range people(claims) {
		record := m.recordFor(group)
		if record == nil {
			m.describe(group, nil)
			continue
		}
		for _, c := range group {
			records[c] = m.join(c, record)
		}
	}

	// One record can be meant by rows that share no mark, as when each matches it by name.
	rowsOf := map[*domain.Tenant][]*claim{}
	var order []*domain.Tenant
	for _, c := range claims {
		if record := m.kept(records[c]); record != nil {
			if rowsOf[record] = append(rowsOf[record], c); len(rowsOf[record]) == 1 {
				order = append(order, record)
			}
		}
	}
	for _, record := range order {
		m.describe(rowsOf[record], record)
	}
}

func (m tenantMatcher) claims() (claims []*claim) {
	hasNames := m.Roll.HasNames()
	confirmed := map[*domain.Tenant]bool{}
	for i := range m.lines {
		l := &m.lines[i]
		sitting, p := m.sitting(l), l.Tenant
		if !l.owned() && hasNames && p.Name() == "" && l.Facts.Occupied.Or(false) && sitting != nil && sitting.FullName() != "" {
			m.warn(l, rentroll.Tenant, "", "The name is blank, but the row says that the unit is occupied, so it was not vacated.")
		}
		switch {
		case l.owned():
		case p.IsZero():
			if sitting == nil && l.Facts.Occupied.Or(false) {
				m.warn(l, rentroll.Unit, l.Unit, "The unit is occupied but the row names no tenant, so nobody gets a key to it.")
			}
		case !l.Facts.Occupied.Or(l.unit != nil && l.unit.Occupied):
			m.warn(l, rentroll.Unit, l.Unit, "The unit is vacant and the row names no tenant, so its contact details were left out.")
		default:
			c := m.newClaim(l, sitting)
			confirmed[c.sitting] = confirmed[c.sitting] || c.match == samePerson
			claims = append(claims, c)
		}
	}
	for _, c := range claims {
		// The tenant is still in the file under their own name, so this is someone who shares their phone.
		if c.match == sameContact && (confirmed[c.sitting] || m.pinned[c.sitting]) {
			c.sitting, c.match = nil, stranger
		}
	}
	return claims
}

func (m tenantMatcher) newClaim(l *line, sitting *domain.Tenant) *claim {
	p := l.Tenant
	c := &claim{line: l, marks: marksOf(p.ID, p.Name(), p.Phone, p.Email), pinned: m.directory[mark{id: p.ID}]}
	if sitting != nil && hasID(sitting, p.ID) {
		c.pinned = sitting
	}
	if c.pinned != nil {
		m.pinned[c.pinned] = true
	}
	// Two records that each have an id are two people, even of one name.
	if sitting != nil && (c.pinned == nil || c.pinned == sitting || sitting.ExternalID == "") {
		if c.match = likeness(p, sitting); c.match != stranger {
			c.sitting = sitting
		}
	}
	return c
}

// recordFor returns the surest record for one person's rows, or nil if they are new.
func (m tenantMatcher) recordFor(group []*claim) *domain.Tenant {
	var pinned, onFile *domain.Tenant
	for _, c := range group {
		pinned = cmp.Or(pinned, c.pinned)
		for _, mark := range c.marks {
			onFile = cmp.Or(onFile, m.directory[mark])
		}
	}
	surest := slices.MaxFunc(group, func(a, b *claim) int { return cmp.Compare(a.match, b.match) })
	if surest.match == samePerson {
		return cmp.Or(pinned, surest.sitting)
	}
	return cmp.Or(pinned, onFile, surest.sitting)
}

// join returns the record for one row. A sitting tenant who turns out to have
// a second record keeps their tenancy, and the two are merged if they may be.
func (m tenantMatcher) join(c *claim, record *domain.Tenant) *domain.Tenant {
	if c.match != samePerson || c.pinned != nil && c.pinned != c.sitting && m.pinned[c.sitting] {
		return record
	}
	duplicate, kept := m.kept(c.sitting), m.kept(record)
	if duplicate != kept && duplicate.Source == domain.Standalone && !m.pinned[duplicate] {
		m.mergeInto[duplicate] = kept
		m.batch.Tenants = append(m.batch.Tenants, apply.TenantChange{Tenant: duplicate.ID, MergeInto: kept.ID})
		m.warn(c.line, rentroll.Tenant, c.Tenant.Name(), "The file shows that two tenant records are this one person, so they are merged.")
	}
	return c.sitting
}

// kept follows merges to the record that remains.
func (m tenantMatcher) kept(record *domain.Tenant) *domain.Tenant {
	for m.mergeInto[record] != nil {
		record = m.mergeInto[record]
	}
	return record
}

// describe gives one person's rows the same tenant: record with its details corrected, or a new one.
func (m tenantMatcher) describe(rows []*claim, record *domain.Tenant) {
	p := m.combine(rows)
	tenant := apply.Tenant{Details: fact.Details{Phone: unlessBlank(p.Phone), Email: unlessBlank(p.Email)}}
	if p.Name() != "" && (record == nil || p.Name() != record.FullName()) {
		tenant.FirstName, tenant.LastName = fact.Set(p.FirstName), fact.Set(p.LastName)
	}
	if record == nil {
		tenant.ExternalID, tenant.Group = p.ID, strconv.Itoa(rows[0].Number)
	} else {
		tenant.ID = record.ID
		m.correct(rows[0], record, p)
	}
	for _, c := range rows {
		c.change.Tenant = fact.Set(tenant)
	}
}

func (m tenantMatcher) correct(first *claim, record *domain.Tenant, p rentroll.Person) {
	if record.Source != domain.Standalone {
		return
	}
	if p.Name() != "" && record.FullName() != "" && !text.SameName(p.Name(), record.FullName()) {
		m.warn(first.line, rentroll.Tenant, p.Name(), "The id, phone or email is that of %s, so this is taken as a correction of their name and they keep their access.", record.FullName())
	}
	if id := (mark{id: p.ID}); p.ID != "" && !m.pinned[record] && m.directory[id] == nil {
		m.directory[id] = record
		m.batch.Tenants = append(m.batch.Tenants, apply.TenantChange{Tenant: record.ID, ExternalID: fact.Set(p.ID)})
	}
}

// combine takes each detail from the first of one person's rows that has it.
func (m tenantMatcher) combine(rows []*claim) (p rentroll.Person) {
	for _, c := range rows {
		next := c.Tenant
		differs := func(field rentroll.Field, kept, other string) {
			if kept != "" && other != "" && kept != other && (field != rentroll.Tenant || !text.SameName(kept, other)) {
				m.warn(c.line, field, other, "This is the same tenant as in row %d, so %s was kept.", rows[0].Number, kept)
			}
		}
		differs(rentroll.Tenant, p.Name(), next.Name())
		differs(rentroll.Phone, p.Phone, next.Phone)
		differs(rentroll.Email, p.Email, next.Email)
		if p.Name() == "" {
			p.FirstName, p.LastName = next.FirstName, next.LastName
		}
		p.ID, p.Phone, p.Email = cmp.Or(p.ID, next.ID), cmp.Or(p.Phone, next.Phone), cmp.Or(p.Email, next.Email)
	}
	return p
}

// unlessBlank keeps a phone or email that the file lacks: rent rolls often leave them out.
func unlessBlank(s string) fact.Value[string] {
	if s == "" {
		return fact.Value[string]{}
	}
	return fact.Set(s)
}
