package tenant

import (
	"context"
	"crypto/sha256"
	"fmt"

	"hasp/internal/explain"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Merge is what follows from folding a duplicate into another record.
type Merge struct {
	Duplicate, Kept domain.ListedTenant
	Result          domain.Person // the kept record's details afterwards
	Plan            *domain.Impact

	commit func(*store.Tx) error
}

// Digest differs between two previews of a merge if either record, or a unit concerned, changed in between.
func (m *Merge) Digest() string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendln(nil, m.Plan.Digest(), m.Kept.ULID, m.Duplicate.Person, m.Kept.Person)))
}

// PreviewMerge returns what merging one record into another would do.
func (s *Service) PreviewMerge(ctx context.Context, actor permission.Actor, duplicate, kept string) (*Merge, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Merge, error) { return planMerge(tx, actor, duplicate, kept) })
}

// Merge merges one record into another, unless that is no longer what its preview showed.
func (s *Service) Merge(ctx context.Context, actor permission.Actor, duplicate, kept, digest string) (*Merge, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (*Merge, error) {
		m, err := planMerge(tx, actor, duplicate, kept)
		if err != nil {
			return nil, err
		}
		if m.Digest() != digest {
			return nil, fault.New(fault.Conflict, "These records or their units changed while the page was open, so nothing was merged. "+
				"The preview is now up to date: check it, and merge if it is still right.").WithCode(fault.CodeStale)
		}
		return m, m.commit(tx)
	})
}

func planMerge(tx *store.Tx, actor permission.Actor, duplicate, kept string) (m *Merge, err error) {
	if err := actor.Require(permission.Manage); err != nil {
		return nil, err
	}
	m = &Merge{}
	if m.Duplicate.Tenant, err = tx.TenantForUpdate(actor.Scope, duplicate); err != nil {
		return nil, err
	}
	m.Kept.Tenant, err = tx.Tenant(actor.Scope, kept)
	if fault.Is(err, fault.NotFound) || err == nil && (m.Kept.LocationID != m.Duplicate.LocationID || m.Kept.MergedInto != 0) {
		err = fault.Field("into", "Choose one of this location's tenants.")
	}
	if err != nil {
		return nil, err
	}
	both, err := tx.ListedTenants([]domain.TenantID{m.Duplicate.ID, m.Kept.ID})
	if err != nil {
		return nil, err
	}
	m.Duplicate, m.Kept = both[0], both[len(both)-1] // one, if a record is being merged with itself
	plan, err := apply.Preview(tx, apply.Batch{
		Location: m.Duplicate.LocationID, Author: actor.Author,
		Summary: fmt.Sprintf("Merged the record of %s into that of %s", explain.Namesake(m.Duplicate), explain.Namesake(m.Kept)),
		Tenants: []apply.TenantChange{{Tenant: m.Duplicate.ID, MergeInto: m.Kept.ID}},
	})
	if err != nil {
		return nil, err
	}
	m.Plan, m.commit = plan.Impact, plan.Commit
	m.Result = m.Plan.Tenant(m.Kept.Tenant).Person
	return m, nil
}
