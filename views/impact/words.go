// Package impact shows what a plan does to people's access, before and after it is carried out.
package impact

import (
	"fmt"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/explain"
)

// Summary says which decisions a committed plan changed.
func Summary(plan *domain.Impact) string {
	const maxNamed = 3
	moved := plan.Where(func(u *domain.UnitChange) bool { return u.After.Decision.Outcome != u.Before.Decision.Outcome })
	if len(moved) == 0 {
		return "Nobody's access changed."
	}
	if len(moved) > maxNamed {
		return fmt.Sprintf("%s changed: %s lost access and %s gained it.", text.Count(len(moved), "decision"),
			text.Number(len(plan.Where((*domain.UnitChange).LosesAccess))), text.Number(len(plan.Where((*domain.UnitChange).GainsAccess))))
	}
	sentences := make([]string, len(moved))
	for i, u := range moved {
		sentences[i] = u.After.Name + " is now " + afterwards(u) + "."
	}
	return strings.Join(sentences, " ")
}

func afterwards(u *domain.UnitChange) string {
	if u.After.Archived() {
		return "archived"
	}
	return explain.Phrase(u.After.Decision.Outcome)
}

func titled(title string, units int) string { return fmt.Sprintf(title, text.Count(units, "unit")) }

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

func whichKey(u *domain.UnitChange) string {
	if u.Before.HasEntryPoint && !u.After.HasEntryPoint {
		return tenantOf(u) + ": the gate key"
	}
	return tenantOf(u) + ": the unit key"
}
