package explain

import (
	"fmt"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// Door names what a key opens.
func Door(k domain.KeyChange) string {
	if k.UnitID != 0 {
		return "unit " + k.DoorName
	}
	return k.DoorName
}

// maxDoorsNamed keeps a toast or a summary to one line.
const maxDoorsNamed = 3

// KeyChanges says who lost and gained which doors: "12 tenants lost the key to North gate".
func KeyChanges(keys []domain.KeyChange) (clauses []string) {
	for _, gained := range []bool{false, true} {
		var people, doors []string
		seenPeople, seenDoors := map[domain.TenantID]bool{}, map[domain.Door]bool{}
		for _, k := range keys {
			if k.Gained != gained {
				continue
			}
			if !seenPeople[k.TenantID] {
				people, seenPeople[k.TenantID] = append(people, k.Holder), true
			}
			if !seenDoors[k.Door] {
				doors, seenDoors[k.Door] = append(doors, Door(k)), true
			}
		}
		if len(people) > 0 {
			clauses = append(clauses, keyClause(people, doors, gained))
		}
	}
	return clauses
}

func keyClause(people, doors []string, gained bool) string {
	who, verb, what := people[0], "lost", "the key to "+doors[0]
	if len(people) > 1 {
		who = text.Count(len(people), "tenant")
	}
	if gained {
		verb = "gained"
	}
	switch {
	case len(doors) > maxDoorsNamed:
		what = "keys to " + text.Count(len(doors), "door")
	case len(doors) > 1:
		what = "keys to " + text.List(doors)
	}
	return fmt.Sprint(who, " ", verb, " ", what)
}
