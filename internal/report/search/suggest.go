package search

import (
	"context"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxSuggestions is how many matches are offered while someone types.
const MaxSuggestions = 7

// Suggestion is a unit or a tenant. The other is nil.
type Suggestion struct {
	Unit   *domain.ListedUnit
	Tenant *domain.ListedTenant
}

// Suggest returns the likeliest few matches.
func (s *Service) Suggest(ctx context.Context, actor permission.Actor, q Query) ([]Suggestion, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]Suggestion, error) {
		m := match(tx.Searcher(q.scope(actor)), q.Typed, MaxSuggestions)
		if m.err != nil {
			return nil, m.err
		}
		return suggestions(tx, m.hits)
	})
}

// Exact returns the one unit or tenant that is just what was typed, or nil if there are none or several.
func (s *Service) Exact(ctx context.Context, actor permission.Actor, q Query) (*Suggestion, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Suggestion, error) {
		m := match(tx.Searcher(q.scope(actor)), q.Typed, MaxSuggestions)
		if m.err != nil || m.exact == MaxSuggestions {
			return nil, m.err
		}
		found, err := suggestions(tx, m.hits[:m.exact])
		if len(found) != 1 {
			return nil, err
		}
		return &found[0], err
	})
}

// suggestions loads each hit once. A lock stands for its unit, and a merged record for the one that was kept.
func suggestions(tx *store.Tx, hits []store.Hit) (found []Suggestion, err error) {
	var unitIDs []domain.UnitID
	var tenantIDs []domain.TenantID
	for _, hit := range hits {
		switch hit.Kind {
		case store.TenantHit:
			tenantIDs = append(tenantIDs, domain.TenantID(hit.ID))
		case store.UnitHit:
			unitIDs = append(unitIDs, domain.UnitID(hit.ID))
		default:
			lock, err := tx.LockByID(domain.LockID(hit.ID))
			if err != nil {
				return nil, err
			}
			unitIDs = append(unitIDs, lock.UnitID)
		}
	}
	units, err := tx.ListedUnitsByID(unitIDs)
	if err != nil {
		return nil, err
	}
	tenants, err := keptTenants(tx, tenantIDs)
	for i := range units {
		found = append(found, Suggestion{Unit: &units[i]})
	}
	for i := range tenants {
		found = append(found, Suggestion{Tenant: &tenants[i]})
	}
	if len(hits) > 0 && hits[0].Kind == store.TenantHit {
		found = slices.Concat(found[len(units):], found[:len(units)])
	}
	return found, err
}

// keptTenants lists tenants once each, with the record that was kept in place of any that was merged.
func keptTenants(tx *store.Tx, ids []domain.TenantID) ([]domain.ListedTenant, error) {
	listed, err := tx.ListedTenants(ids)
	if err != nil || !slices.ContainsFunc(listed, func(t domain.ListedTenant) bool { return t.MergedInto != 0 }) {
		return listed, err
	}
	kept := make([]domain.TenantID, len(listed))
	for i := range listed {
		tenant, err := tx.TenantKept(listed[i].Tenant)
		if err != nil {
			return nil, err
		}
		kept[i] = tenant.ID
	}
	return tx.ListedTenants(kept)
}
