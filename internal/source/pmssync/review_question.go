package pmssync

import (
	"cmp"
	"slices"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/source/preview"
	"hasp/internal/store"
)

// ask finds each unit whose tenant is not plainly the same, and plans again with a manager's answers.
func (r *Review) ask(tx *store.Tx, batch apply.Batch, choices Choices) (err error) {
	overruled := false
	for i, result := range r.Plan.Results {
		u := result.Unit
		if u == nil || u.Before.TenantID == 0 || u.After.TenantID == 0 || !preview.Replaces(u) && !u.Renamed {
			continue
		}
		q := preview.Question{
			Unit:    *u.Before,
			Sitting: person.Description{Person: u.TenantBefore.Person, ID: u.Before.PMSTenantID, MoveIn: u.Before.MoveIn},
			Named:   person.Description{Person: u.TenantAfter.Person, ID: u.After.PMSTenantID, MoveIn: u.After.MoveIn},
		}
		if u.Unsure {
			q.Verdict = person.Unsure
		} else if u.Renamed {
			q.Verdict = person.Renamed
		}
		if q.Same, q.Answered = choices.SamePerson[u.Before.ULID]; u.Unsure && choices.UnsureAreSame {
			q.Same, q.Answered = true, true
		} else if !q.Answered {
			q.Same = q.Verdict.IsSame()
		}
		if r.Questions = append(r.Questions, q); q.Same != q.Verdict.IsSame() {
			batch.Changes[i].SamePerson, overruled = fact.Set(q.Same), true
		}
	}
	order := []person.Verdict{person.Unsure, person.Different, person.Renamed}
	slices.SortFunc(r.Questions, func(a, b preview.Question) int {
		return cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), strings.Compare(text.SortKey(a.Unit.Name), text.SortKey(b.Unit.Name)))
	})
	if overruled {
		r.Plan, err = apply.Preview(tx, batch)
	}
	return err
}

// Describe puts in words up to limit of the changed units that pass a test, and says how many pass in all.
func (r *Review) Describe(test func(*domain.UnitChange) bool, limit int) (units []preview.Unit, total int) {
	all := r.Plan.Where(test)
	for _, u := range all[:min(len(all), limit)] {
		units = append(units, preview.Describe(r.Plan, u, nil))
	}
	return units, len(all)
}
