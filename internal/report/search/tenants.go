package search

import (
	"context"
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// TenantList is a page of tenants.
type TenantList struct {
	Tenants []domain.ListedTenant
	More    bool // there is another page
	Cut     bool // what was typed matches more than all the pages hold
}

// Tenants returns a page of a group of tenants or, if anything is typed, of those in it who match.
func (s *Service) Tenants(ctx context.Context, actor permission.Actor, q Query, group domain.TenantGroup) (TenantList, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (list TenantList, err error) {
		if q.Typed == "" {
			var ids []domain.TenantID
			if ids, list.More, err = tx.TenantIDs(q.scope(actor), group, q.Page); err == nil {
				list.Tenants, err = tx.ListedTenants(ids)
			}
			return list, err
		}
		found, cut, err := matchTenants(tx, q.scope(actor), q.Typed, MaxMatches)
		found = slices.DeleteFunc(found, func(t domain.ListedTenant) bool {
			return group == domain.PresentTenants && len(t.Units) == 0 || group == domain.FormerTenants && (len(t.Units) > 0 || t.LeftAt.IsZero())
		})
		found = found[min((q.Page.Number-1)*q.Page.Size, len(found)):]
		return TenantList{Tenants: found[:min(len(found), q.Page.Size)], More: len(found) > q.Page.Size, Cut: cut}, err
	})
}

// matchTenants returns the tenants who match, and those of the units that do.
func matchTenants(tx *store.Tx, scope domain.Scope, typed string, most int) (found []domain.ListedTenant, cut bool, err error) {
	m := match(tx.Searcher(scope), typed, most)
	if m.err != nil {
		return nil, false, m.err
	}
	var ids []domain.TenantID
	for _, hit := range m.hits {
		switch hit.Kind {
		case store.TenantHit:
			ids = append(ids, domain.TenantID(hit.ID))
		case store.UnitHit:
			unit, err := tx.UnitByID(domain.UnitID(hit.ID))
			if err != nil {
				return nil, false, err
			}
			ids = append(ids, unit.TenantID)
		default:
		}
	}
	found, err = keptTenants(tx, ids)
	return found, m.cut, err
}

// Choosing is where a form's choice of a tenant stands.
type Choosing struct {
	At        domain.Location
	Typed     string
	Chosen    string                // a ULID; they stay on offer whatever is typed
	Suggested []domain.ListedTenant // offered until something is typed
	Except    domain.TenantID
}

// Choices returns the few of a location's tenants to choose among.
func (s *Service) Choices(ctx context.Context, actor permission.Actor, c Choosing) (domain.TenantChoices, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (choices domain.TenantChoices, err error) {
		if !actor.Scope.Includes(c.At.CompanyID, c.At.ID) {
			return choices, fault.Missing("location")
		}
		offered := slices.Clone(c.Suggested)
		if c.Typed != "" {
			if offered, choices.More, err = matchTenants(tx, c.At.Scope(), c.Typed, MaxSuggestions); err != nil {
				return choices, err
			}
		}
		if c.Chosen != "" && !slices.ContainsFunc(offered, func(t domain.ListedTenant) bool { return t.ULID == c.Chosen }) {
			chosen, err := tx.Tenant(c.At.Scope(), c.Chosen)
			if err != nil && !fault.Is(err, fault.NotFound) { // which is said if the form is sent
				return choices, err
			}
			listed, err := keptTenants(tx, []domain.TenantID{chosen.ID})
			if err != nil {
				return choices, err
			}
			offered = append(listed, offered...)
		}
		choices.Tenants = slices.DeleteFunc(offered, func(t domain.ListedTenant) bool { return t.ID == c.Except })
		return choices, nil
	})
}
