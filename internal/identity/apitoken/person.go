package apitoken

import (
	"context"
	"slices"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/store"
)

// How long a person's token works.
const (
	TenantLifetime = 15 * time.Minute
	StaffLifetime  = 8 * time.Hour
)

// Issued is a new token, with the tenant or member of staff whose it is.
type Issued struct {
	Token     string
	ExpiresAt time.Time
	Tenant    domain.Tenant
	User      domain.User
}

// TenantRef names a tenant by our id, a source's id, or both. A location narrows the search.
type TenantRef struct {
	ULID       string
	ExternalID string
	Location   domain.LocationID
}

// ForTenant gives a token to a tenant whom a company token vouches for.
func (s *Service) ForTenant(ctx context.Context, issuer Bearer, ref TenantRef) (issued Issued, err error) {
	if err := issuer.Require(SignInTenants); err != nil {
		return issued, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if issued.Tenant, err = findTenant(tx, issuer.Reach, ref); err != nil {
			return err
		}
		return issued.issue(tx, store.AppToken{TenantID: issued.Tenant.ID, IssuerID: issuer.Token.ID}, TenantLifetime)
	})
	return issued, err
}

// ForStaff gives a token to someone who passes the same checks as on the sign-in page.
func (s *Service) ForStaff(ctx context.Context, credentials account.Credentials) (issued Issued, err error) {
	err = s.accounts.CheckCredentials(ctx, credentials, func(tx *store.Tx, user domain.User) error {
		issued.User = user
		return issued.issue(tx, store.AppToken{UserID: user.ID}, StaffLifetime)
	})
	return issued, err
}

// DeleteExpired deletes the tenant and staff tokens that no longer work.
func (s *Service) DeleteExpired(ctx context.Context) error {
	return s.db.Write(ctx, (*store.Tx).DeleteExpiredAppTokens)
}

func (i *Issued) issue(tx *store.Tx, t store.AppToken, lifetime time.Duration) error {
	t.IssuedAt, t.ExpiresAt = tx.Now, tx.Now.Add(lifetime)
	i.Token, i.ExpiresAt = appPrefix+crypt.NewToken(), t.ExpiresAt
	return tx.InsertAppToken(&t, crypt.Hash(i.Token))
}

func findTenant(tx *store.Tx, reach domain.Scope, ref TenantRef) (none domain.Tenant, err error) {
	matches := make([]domain.Tenant, 1)
	if ref.ULID != "" {
		matches[0], err = tx.Tenant(reach, ref.ULID)
	} else {
		matches, err = tx.TenantsWithExternalID(reach, ref.ExternalID)
	}
	if err != nil {
		return none, err
	}
	matches = slices.DeleteFunc(matches, func(t domain.Tenant) bool {
		return ref.Location != 0 && t.LocationID != ref.Location || ref.ExternalID != "" && t.ExternalID != ref.ExternalID
	})
	switch {
	case len(matches) == 0:
		return none, fault.Missing("tenant")
	case len(matches) > 1 && slices.ContainsFunc(matches, func(t domain.Tenant) bool { return !t.HasCompanyWideID() }):
		return none, fault.New(fault.Conflict, "More than one tenant has the id %s. Send their location, or their tenant_id.", ref.ExternalID).
			WithCode("tenant_profile_ambiguous")
	}
	records, err := recordsOf(tx, reach, matches[0])
	if err != nil {
		return none, err
	}
	return records[0], nil
}
