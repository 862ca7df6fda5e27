// Package impact shows what a plan does to people's access, before and after it is carried out.
package impact

import (
	"cmp"
	"fmt"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/explain"
)

// Summary says which decisions and keys a committed plan changed.
func Summary(plan *domain.Impact) string {
	const maxNamed = 3
	moved := plan.Where(func(u *domain.UnitChange) bool { return u.After.Decision.Outcome != u.Before.Decision.Outcome })
	var sentences []string
	if len(moved) > maxNamed {
		sentences = append(sentences, fmt.Sprintf("%s changed: %s lost access and %s gained it.", text.Count(len(moved), "decision"),
			text.Number(len(plan.Where((*domain.UnitChange).LosesAccess))), text.Number(len(plan.Where((*domain.UnitChange).GainsAccess)))))
	} else {
		for _, u := range moved {
			sentences = append(sentences, u.After.Name+" is now "+afterwards(u)+".")
		}
	}
	for _, clause := range explain.KeyChanges(domain.KeysBeyond(plan.Keys, moved)) {
		sentences = append(sentences, clause+".")
	}
	return cmp.Or(strings.Join(sentences, " "), "Nobody's access changed.")
}

func afterwards(u *domain.UnitChange) string {
	if u.After.Archived() {
		return "archived"
	}
	return explain.Phrase(u.After.Decision.Outcome)
}

func tenantOf(u *domain.UnitChange) string {
	if u.Before.TenantID == 0 {
		return ""
	}
	return u.TenantBefore.Label()
}

func whoAndWhy(u *domain.UnitChange) string {
	if u.Turnover {
		return tenantOf(u) + ", whose tenancy ends"
	}
	return tenantOf(u) + ": " + afterwards(u)
}

// loss is one line of a warning.
type loss struct{ subject, detail string }

func unitLosses(units []*domain.UnitChange, describe func(*domain.UnitChange) string) (losses []loss) {
	for _, u := range units {
		losses = append(losses, loss{u.After.Name, describe(u)})
	}
	return losses
}

// keyLosses has a line for each person who keeps their units, but loses a door.
func keyLosses(plan *domain.Impact) (losses []loss) {
	line := map[domain.TenantID]int{}
	for _, k := range domain.KeysBeyond(plan.KeysLost(), plan.Where((*domain.UnitChange).LosesAccess)) {
		if at, listed := line[k.TenantID]; listed {
			losses[at].detail += ", " + explain.Door(k)
		} else {
			line[k.TenantID], losses = len(losses), append(losses, loss{k.Holder, "loses " + explain.Door(k)})
		}
	}
	return losses
}

func cautions(plan *domain.Impact) (sentences []string) {
	for _, u := range plan.Units {
		for _, c := range u.Cautions() {
			sentences = append(sentences, explain.At(plan.Location.Place()).Caution(c, u))
		}
	}
	return sentences
}
