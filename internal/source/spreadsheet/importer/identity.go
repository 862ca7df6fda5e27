package importer

import (
	"cmp"
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/person"
	"hasp/internal/source/preview"
	"hasp/internal/source/spreadsheet/rentroll"
)

// Answers holds a manager's word on whether each unit's row names its sitting tenant, by the unit's name.
type Answers map[string]bool

// Set records an answer.
func (a Answers) Set(unit string, same bool) { a[text.Key(unit)] = same }

// For returns the answer about a unit, if there is one.
func (a Answers) For(unit string) (same, answered bool) {
	same, answered = a[text.Key(unit)]
	return same, answered
}

// Question is a row that does not plainly name the unit's sitting tenant.
type Question = preview.Question

// claim is a row that names a tenant.
type claim struct {
	*line
	sitting *domain.Tenant // who has the unit now, if anyone
	verdict person.Verdict
	stays   bool           // the row is taken to name the sitting tenant
	pinned  *domain.Tenant // the record that has the row's id, unless that has passed to someone else
	leader  *claim         // an earlier row of the same person, or nil
}

func personOf(p rentroll.Person) domain.Person {
	return domain.Person{FirstName: p.FirstName, LastName: p.LastName, Phone: p.Phone, Email: p.Email}
}

func hasID(t *domain.Tenant, id string) bool { return id != "" && (id == t.ExternalID || id == t.ULID) }

// sheetID returns the id that a spreadsheet gave a record. A PMS's ids are its own, and could equal one by chance.
func sheetID(t *domain.Tenant) string {
	if t.Source != domain.Standalone {
		return ""
	}
	return t.ExternalID
}

// newRule counts who gives each phone and email, on file or in the roll.
func (b *builder) newRule() person.Rule {
	census := &person.Census{}
	for _, t := range b.records {
		census.Add(t.Person)
	}
	for i := range b.Roll.Rows {
		census.Add(personOf(b.Roll.Rows[i].Tenant))
	}
	return person.Rule{Census: census, LooseIDs: true}
}

// sides describes a unit's sitting tenant, and the one that its row names.
func (l *line) sides(sitting *domain.Tenant) (ours, theirs person.Description) {
	ours = person.Description{Person: sitting.Person, ID: sheetID(sitting), MoveIn: l.unit.MoveIn}
	if hasID(sitting, l.Tenant.ID) {
		ours.ID = l.Tenant.ID
	}
	return ours, person.Description{Person: personOf(l.Tenant), ID: l.Tenant.ID, MoveIn: l.Facts.MoveIn.Or(civil.Date{})}
}

// identity is equal for rows that ids show to be one person, and differs for rows that they show to be two. It may be blank.
func (c *claim) identity() string {
	switch {
	case c.pinned != nil:
		return c.pinned.ULID
	case c.Tenant.ID != "":
		return "new " + c.Tenant.ID
	case c.stays && c.sitting.ExternalID != "":
		return c.sitting.ULID
	}
	return ""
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

// contactsOf returns the phone and email by which someone can be known.
func (b *builder) contactsOf(p domain.Person) []string {
	p = b.rule.Telling(p)
	return slices.DeleteFunc([]string{p.Phone, p.Email}, func(contact string) bool { return contact == "" })
}

// maxNamesakes bounds how many rows or records with one phone or email a row is compared with.
const maxNamesakes = 20

// people groups the rows that are one person, in the order of the file: those that share
// an id, and those that have no differing ids and share a name and a phone or email.
func (b *builder) people(claims []*claim) (groups [][]*claim) {
	identities := make(map[*claim]string, len(claims)) // of each group, by its root
	byIdentity, byContact := map[string]*claim{}, map[string][]*claim{}
	join := func(c, other *claim) bool {
		ours, theirs := c.root(), other.root()
		if a, b := identities[ours], identities[theirs]; a != "" && b != "" && a != b {
			return false
		}
		if ours != theirs {
			ours.leader, identities[theirs] = theirs, cmp.Or(identities[theirs], identities[ours])
		}
		return true
	}
	for _, c := range claims {
		id := c.identity()
		if identities[c] = id; id != "" {
			byIdentity[id] = cmp.Or(byIdentity[id], c)
			join(c, byIdentity[id])
		}
		for _, contact := range b.contactsOf(personOf(c.Tenant)) {
			joined := slices.ContainsFunc(byContact[contact], func(other *claim) bool {
				return person.NamesAgree(c.Tenant.Name(), other.Tenant.Name()) && join(c, other)
			})
			if !joined && len(byContact[contact]) < maxNamesakes {
				byContact[contact] = append(byContact[contact], c)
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
