package attention

import (
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/person"
	"hasp/internal/store"
)

// maxCompared bounds how many older records with one phone, email or name a tenant is compared with.
const maxCompared = 5

// findDoubts asks about each unit whose source named someone who may or may not be its last tenant.
func findDoubts(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	units, err := tx.UnitsInDoubt(at.ID)
	for _, u := range units {
		former, err := tx.TenantByID(u.Doubt.Former)
		if err != nil {
			return nil, err
		}
		items = append(items, Item{Kind: InDoubt, Unit: u, Twin: former, FixedHere: true})
	}
	return items, err
}

// findDuplicates pairs each tenant with the first older record that looks like the same person.
func findDuplicates(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	tenants, err := tx.TenantsSharingDetails(at.ID)
	rule := person.Rule{Census: &person.Census{}}
	for _, t := range tenants {
		rule.Census.Add(t.Person)
	}
	older := map[string][]domain.Tenant{}
	for _, t := range tenants {
		var alike []domain.Tenant
		telling := rule.Telling(t.Person)
		for _, key := range []string{telling.Phone, telling.Email, text.NameKey(t.FullName())} {
			if key != "" {
				alike, older[key] = append(alike, older[key][:min(len(older[key]), maxCompared)]...), append(older[key], t)
			}
		}
		if i := slices.IndexFunc(alike, func(twin domain.Tenant) bool { return rule.MayBeDuplicates(t, twin) }); i >= 0 {
			duplicate, kept := t, alike[i]
			if duplicate.Source != domain.Standalone {
				duplicate, kept = kept, duplicate // only a standalone record can be merged away
			}
			items = append(items, Item{Kind: Duplicate, Tenant: duplicate, Twin: kept, FixedHere: duplicate.Source == domain.Standalone})
		}
	}
	return items, err
}
