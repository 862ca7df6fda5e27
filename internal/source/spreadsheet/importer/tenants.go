package importer

import (
	"cmp"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/source/spreadsheet/rentroll"
)

// tenantMatcher settles which record each row means.
type tenantMatcher struct {
	*builder
	byID      map[string]*domain.Tenant
	byContact map[string][]*domain.Tenant
	unlisted  map[domain.TenantID]bool  // the records with a unit that the file does not list
	owner     map[*domain.Tenant]string // the identity of the rows that a record stands for
	mergeInto map[*domain.Tenant]*domain.Tenant
	// An id that changes hands is given up before any is taken.
	idsFreed, idsTaken []apply.TenantChange
}

func (b *builder) newTenantMatcher() *tenantMatcher {
	m := &tenantMatcher{
		builder: b, byID: map[string]*domain.Tenant{}, byContact: map[string][]*domain.Tenant{},
		unlisted: map[domain.TenantID]bool{}, owner: map[*domain.Tenant]string{}, mergeInto: map[*domain.Tenant]*domain.Tenant{},
	}
	for _, t := range b.records {
		m.byID[t.ULID], m.byID[sheetID(t)] = t, t
		for _, contact := range []string{t.Phone, t.Email} {
			if contact != "" && len(m.byContact[contact]) < maxNamesakes {
				m.byContact[contact] = append(m.byContact[contact], t)
			}
		}
	}
	delete(m.byID, "")
	listed := make(map[*domain.Unit]bool, len(b.lines))
	for i := range b.lines {
		listed[b.lines[i].unit] = true
	}
	for _, unit := range b.units {
		if unit.Occupied && !unit.Archived() && !listed[unit] {
			m.unlisted[unit.TenantID] = true
		}
	}
	return m
}

func (b *builder) matchTenants() {
	m := b.newTenantMatcher()
	claims := m.claims()
	records := make(map[*claim]*domain.Tenant, len(claims))
	var newcomers [][]*claim
	for _, group := range b.people(claims) {
		record := m.recordFor(group)
		if record == nil {
			newcomers = append(newcomers, group)
			continue
		}
		for _, c := range group {
			records[c] = record
			m.mergeSitting(c, record)
		}
	}
	// One record can be meant by rows that share nothing, as when each matches it by name.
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
	for _, group := range newcomers {
		m.introduce(group)
	}
	m.batch.Tenants = slices.Concat(m.batch.Tenants, m.idsFreed, m.idsTaken)
}

// recordFor returns the surest record for one person's rows, or nil if they are new.
func (m *tenantMatcher) recordFor(group []*claim) *domain.Tenant {
	var identity string
	var pinned, sitting, onFile *domain.Tenant
	for _, c := range group {
		identity, pinned = cmp.Or(identity, c.identity()), cmp.Or(pinned, c.pinned)
	}
	free := func(t *domain.Tenant) bool { return identity == "" || cmp.Or(m.owner[t], identity) == identity }
	for _, c := range group {
		if c.stays && free(m.kept(c.sitting)) && (sitting == nil || sitting.ExternalID == "" && c.sitting.ExternalID != "") {
			sitting = c.sitting
		}
	}
	for i := 0; i < len(group) && cmp.Or(pinned, sitting, onFile) == nil; i++ {
		c := group[i]
		for _, contact := range m.contactsOf(personOf(c.Tenant)) {
			at := slices.IndexFunc(m.byContact[contact], func(t *domain.Tenant) bool {
				return t != c.sitting && free(m.kept(t)) && (identity == "" || sheetID(t) == "") && person.NamesAgree(t.FullName(), c.Tenant.Name())
			})
			if at >= 0 {
				onFile = cmp.Or(onFile, m.byContact[contact][at])
			}
		}
	}
	record := m.kept(cmp.Or(pinned, sitting, onFile))
	if record != nil && identity != "" {
		m.owner[record] = identity
	}
	return record
}

// mergeSitting merges a sitting tenant who turns out to have a second record, if nothing else in the file stands for theirs.
func (m *tenantMatcher) mergeSitting(c *claim, record *domain.Tenant) {
	if !c.stays {
		return
	}
	duplicate, kept := m.kept(c.sitting), m.kept(record)
	if duplicate != kept && duplicate.Source == domain.Standalone && m.owner[duplicate] == "" {
		m.mergeInto[duplicate] = kept
		m.batch.Tenants = append(m.batch.Tenants, apply.TenantChange{Tenant: duplicate.ID, MergeInto: kept.ID})
		m.warn(c.line, rentroll.Tenant, c.Tenant.Name(), "The file shows that two tenant records are this one person, so they are merged.")
	}
}

// kept follows merges to the record that remains.
func (m *tenantMatcher) kept(record *domain.Tenant) *domain.Tenant {
	for m.mergeInto[record] != nil {
		record = m.mergeInto[record]
	}
	return record
}

// takeID reports whether a record may have an id, and takes it from one that the file no longer gives it to.
func (m *tenantMatcher) takeID(id string) bool {
	holder := m.byID[id]
	switch {
	case holder == nil, m.mergeInto[holder] != nil && m.kept(holder).ExternalID != "" && id != holder.ULID:
		return id != ""
	case id == holder.ULID, m.owner[holder] == holder.ULID, m.mergeInto[holder] != nil:
		return false
	}
	m.idsFreed = append(m.idsFreed, apply.TenantChange{Tenant: holder.ID, ExternalID: fact.Clear[string]()})
	return true
}
