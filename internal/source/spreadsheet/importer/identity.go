package importer

import (
	"cmp"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/rentroll"
)

// match is how sure it is that a row means a tenant on file.
type match uint8

const (
	stranger    match = iota
	sameContact       // another name, but the same phone or email
	samePerson        // the same id or name, or nothing that says otherwise
)

func likeness(p rentroll.Person, t *domain.Tenant) match {
	otherID := p.ID != "" && t.ExternalID != ""
	switch {
	case hasID(t, p.ID), text.SameName(p.Name(), t.FullName()), (p.Name() == "" || t.FullName() == "") && !otherID:
		return samePerson
	case p.Phone != "" && p.Phone == t.Phone, p.Email != "" && p.Email == t.Email:
		return sameContact
	}
	return stranger
}

func hasID(t *domain.Tenant, id string) bool { return id != "" && (id == t.ExternalID || id == t.ULID) }

// mark is something that only one person has: an id, or a name together with a phone or an email.
type mark struct{ id, name, contact string }

// marksOf never gives a name alone, because two people can share one.
func marksOf(id, name, phone, email string) (marks []mark) {
	if id != "" {
		marks = append(marks, mark{id: id})
	}
	key := text.NameKey(name)
	for _, contact := range []string{phone, email} {
		if contact != "" && key != "" {
			marks = append(marks, mark{name: key, contact: contact})
		}
	}
	return marks
}

// directory finds tenants on file by their marks.
type directory map[mark]*domain.Tenant

func newDirectory(tenants map[domain.TenantID]*domain.Tenant) directory {
	d := make(directory, len(tenants))
	for _, t := range tenants {
		marks := marksOf(t.ULID, t.FullName(), t.Phone, t.Email)
		// A PMS's ids are its own, and could equal a spreadsheet's by chance.
		if t.Source == domain.Standalone && t.ExternalID != "" {
			marks = append(marks, mark{id: t.ExternalID})
		}
		for _, m := range marks {
			if d[m] == nil || t.ID < d[m].ID {
				d[m] = t
			}
		}
	}
	return d
}

// claim is a row that names a tenant.
type claim struct {
	*line
	marks   []mark
	sitting *domain.Tenant // who has the unit now, if the row could mean them
	match   match
	pinned  *domain.Tenant // the record that has the row's id
	leader  *claim         // an earlier row of the same person, or nil
}

func (c *claim) root() *claim {
	for c.leader != nil {
		if c.leader.leader != nil {
			c.leader = c.leader.leader
		}
		c = c.leader
	}
	return c
}

// people groups the rows that are one person, in the order of the file.
// Rows whose ids belong to different records stay apart, however alike they are.
func people(claims []*claim) (groups [][]*claim) {
	first := make(map[mark]*claim, len(claims))
	pins := map[*claim]*domain.Tenant{}
	for _, c := range claims {
		pins[c] = c.pinned
		for _, m := range c.marks {
			if first[m] == nil {
				first[m] = c
			}
			ours, theirs := c.root(), first[m].root()
			if ours != theirs && (pins[ours] == nil || pins[theirs] == nil || pins[ours] == pins[theirs]) {
				ours.leader, pins[theirs] = theirs, cmp.Or(pins[theirs], pins[ours])
			}
		}
	}
	at := map[*claim]int{}
	for _, c := range claims {
		i, seen := at[c.root()]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			at[c.root()] = i
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}
