package pmssync

import (
	"slices"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// Question asks whether the tenant whom a PMS names is the one who has the unit now.
type Question struct {
	Change *domain.UnitChange // what follows if it is someone else
	Same   bool               // a manager has said that it is not
}

// ask finds each change of tenant, sure or not, and plans again with those that a manager says are none.
func (r *Review) ask(tx *store.Tx, batch apply.Batch, same map[string]bool) (err error) {
	for i, result := range r.Plan.Results {
		u := result.Unit
		if u == nil || !u.Turnover || !u.Before.Occupied || u.After.TenantID == 0 || u.Before.TenantID == 0 {
			continue
		}
		q := Question{Change: u, Same: same[u.Before.ULID]}
		if r.Questions = append(r.Questions, q); q.Same {
			batch.Changes[i].SamePerson = fact.Set(true)
		}
	}
	slices.SortFunc(r.Questions, func(a, b Question) int {
		return strings.Compare(text.SortKey(a.Change.After.Name), text.SortKey(b.Change.After.Name))
	})
	if slices.ContainsFunc(r.Questions, func(q Question) bool { return q.Same }) {
		r.Plan, err = apply.Preview(tx, batch)
	}
	return err
}
