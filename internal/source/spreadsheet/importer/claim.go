package importer

import (
	"cmp"
	"maps"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/person"
	"hasp/internal/source/spreadsheet/rentroll"
)

func (b *builder) sitting(l *line) *domain.Tenant {
	if l.unit == nil || !l.unit.Occupied {
		return nil
	}
	return b.tenants[cmp.Or(l.unit.TenantID, l.unit.LapsedTenantID)]
}

// claims returns the rows that name a tenant, each compared with whoever has its unit.
func (m *tenantMatcher) claims() (claims []*claim) {
	confirmed := map[*domain.Tenant]bool{}
	for i := range m.lines {
		l := &m.lines[i]
		if l.owned() || l.ambiguous || !m.namesTenant(l) {
			continue
		}
		c := &claim{line: l, sitting: m.sitting(l), pinned: m.byID[l.Tenant.ID]}
		if c.sitting != nil {
			c.verdict = m.rule.Compare(l.sides(c.sitting))
			confirmed[c.sitting] = confirmed[c.sitting] || c.verdict == person.Same
			if hasID(c.sitting, l.Tenant.ID) {
				c.pinned = c.sitting
			}
		}
		claims = append(claims, c)
	}
	for _, c := range claims {
		// The tenant is still in the file under their own name, so this may only be someone who shares their phone.
		if c.verdict == person.Renamed && c.pinned != c.sitting && confirmed[c.sitting] {
			c.verdict = person.Unsure
		}
		m.ask(c)
		if c.pinned != nil && m.idHasPassed(c) {
			m.warn(c.line, rentroll.TenantID, c.Tenant.ID, "This id was %s's. The row is taken to be someone else, with a record of their own.", c.pinned.Label())
			c.pinned = nil
		}
		if c.pinned != nil {
			m.owner[c.pinned] = c.identity()
		}
	}
	slices.SortStableFunc(m.Questions, func(a, b Question) int {
		return cmp.Compare(urgency[a.Verdict], urgency[b.Verdict])
	})
	return claims
}

var urgency = map[person.Verdict]int{person.Unsure: 0, person.Different: 1, person.Renamed: 2}

// namesTenant reports whether a row has a tenant to match, and warns where it only seems to.
func (m *tenantMatcher) namesTenant(l *line) bool {
	sitting, occupied := m.sitting(l), l.Facts.Occupied.Or(false)
	if occupied && l.Tenant.Name() == "" && sitting != nil && sitting.FullName() != "" && m.Roll.HasNames() {
		m.warn(l, rentroll.Tenant, "", "The row gives no name, but says that the unit is occupied, so it was not vacated.")
	}
	switch {
	case l.Tenant.IsZero():
		if sitting == nil && occupied {
			m.warn(l, rentroll.Unit, l.Unit, "The unit is occupied but the row names no tenant, so nobody gets a key to it.")
		}
	case !l.Facts.Occupied.Or(l.unit != nil && l.unit.Occupied):
		m.warn(l, rentroll.Unit, l.Unit, "The unit is vacant and the row names no tenant, so its contact details were left out.")
	default:
		return true
	}
	return false
}

// ask settles whether the sitting tenant stays. Where that is not plain it is a question, and a manager's answer decides.
func (m *tenantMatcher) ask(c *claim) {
	if c.stays = c.verdict.IsSame(); c.sitting == nil || c.verdict == person.Same {
		return
	}
	same, answered := m.answers.For(c.Unit)
	if answered {
		c.stays = same
	}
	q := Question{Unit: *c.unit, Verdict: c.verdict, Same: c.stays, Answered: answered}
	q.Sitting, q.Named = c.sides(c.sitting)
	m.Questions = append(m.Questions, q)
}

// idHasPassed reports whether a row's id now stands for someone other than the record that has it.
func (m *tenantMatcher) idHasPassed(c *claim) bool {
	if c.pinned == c.sitting {
		return !c.stays
	}
	verdict := m.rule.CompareApart(person.Description{Person: c.pinned.Person, ID: c.Tenant.ID}, person.Description{Person: personOf(c.Tenant), ID: c.Tenant.ID})
	return verdict == person.Unsure || verdict == person.Renamed && c.stays
}

// checkAnswers refuses an answer about a unit that the file does not list, which is probably misspelt.
func (b *builder) checkAnswers() {
	unused := maps.Clone(b.answers)
	for i := 0; i < len(b.lines) && len(unused) > 0; i++ {
		delete(unused, text.Key(b.lines[i].Unit))
	}
	for _, unit := range slices.Sorted(maps.Keys(unused)) {
		b.Problems = append(b.Problems, rentroll.Remark{Value: unit, Message: "The file lists no such unit, so the answer about its tenant cannot be used."})
	}
}
