package portal

import (
	"context"
	"slices"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Prefix is followed by a token in the path of a tenant's page.
const Prefix = "/my/"

// AfterLastTenancy is how long a link outlives its tenant's last tenancy.
const AfterLastTenancy = 30 * 24 * time.Hour

// errNoLink is the same for a link that never was and one that has ended.
var errNoLink = fault.New(fault.NotFound, "This link does not work. Ask the office for a new one.")

func holder(tx *store.Tx, token string) (domain.Tenant, error) {
	link, err := tx.TenantLink(crypt.Hash(token))
	if err != nil {
		return domain.Tenant{}, fault.IfMissing(err, errNoLink)
	}
	stays, err := tx.Stays(link.TenantID)
	if err != nil {
		return domain.Tenant{}, err
	}
	if !lasts(link.CreatedAt, tx.Now, stays) {
		return domain.Tenant{}, errNoLink
	}
	return tx.TenantByID(link.TenantID)
}

// lasts reports whether a link made at one time works at another. The stays are in order of their start.
// One that has ended stays ended, even if its tenant comes back.
func lasts(made, now time.Time, stays []store.Stay) bool {
	var until time.Time
	for _, stay := range stays {
		if !until.IsZero() && stay.BeganAt.After(made) && stay.BeganAt.After(until) {
			break
		}
		if stay.EndedAt.IsZero() {
			return true
		}
		if end := stay.EndedAt.Add(AfterLastTenancy); end.After(until) {
			until = end
		}
	}
	return now.Before(until)
}

// Linkable reports whether a link that was made for a tenant now would work.
func Linkable(tx *store.Tx, tenant domain.TenantID) (bool, error) {
	stays, err := tx.Stays(tenant)
	return lasts(tx.Now, tx.Now, stays), err
}

// Issue makes a link, and returns its path. Only its hash is stored.
func Issue(tx *store.Tx, tenant domain.Tenant) (path string, err error) {
	if ok, err := Linkable(tx, tenant.ID); err != nil {
		return "", err
	} else if !ok {
		return "", fault.New(fault.Conflict, "%s rents nothing here, so there is no page to link to.", tenant.Label())
	}
	token := crypt.NewToken()
	return Prefix + token, tx.InsertTenantLink(tenant.ID, crypt.Hash(token))
}

// CountLinks returns how many of a tenant's links work.
func CountLinks(tx *store.Tx, tenant domain.TenantID) (int, error) {
	links, err := tx.TenantLinks(tenant)
	if err != nil || len(links) == 0 {
		return 0, err
	}
	stays, err := tx.Stays(tenant)
	return len(slices.DeleteFunc(links, func(l store.TenantLink) bool { return !lasts(l.CreatedAt, tx.Now, stays) })), err
}

// MakeLink is Issue for a person to hand over. Anyone who serves tenants may, so it is recorded.
func (s *Service) MakeLink(ctx context.Context, actor permission.Actor, tenantULID string) (path string, err error) {
	if err := actor.Require(permission.SeeCodes); err != nil {
		return "", err
	}
	err = Act(ctx, s.db, actor, tenantULID, func(tx *store.Tx, tenant domain.Tenant) (string, error) {
		path, err = Issue(tx, tenant)
		return "Made a link to the page of " + tenant.Label(), err
	})
	return path, err
}

// RevokeLinks ends every link that a tenant has been given.
func (s *Service) RevokeLinks(ctx context.Context, actor permission.Actor, tenantULID string) error {
	return Act(ctx, s.db, actor, tenantULID, func(tx *store.Tx, tenant domain.Tenant) (string, error) {
		return "Ended every link to the page of " + tenant.Label(), tx.EndTenantLinks(&tenant)
	})
}

// Act runs a write about how one tenant is reached, and adds the summary that it returns to the activity.
func Act(ctx context.Context, db *store.DB, actor permission.Actor, tenantULID string, do func(*store.Tx, domain.Tenant) (summary string, err error)) error {
	return permission.Write(ctx, db, actor, permission.Read, func(tx *store.Tx) error {
		tenant, err := tx.TenantForUpdate(actor.Scope, tenantULID)
		if err != nil {
			return err
		}
		summary, err := do(tx, tenant)
		if err != nil {
			return err
		}
		return tx.InsertActivity(&domain.Activity{
			CompanyID: tenant.CompanyID, LocationID: tenant.LocationID, Topic: domain.TopicMessages, Author: actor.Author, Summary: summary,
		})
	})
}
