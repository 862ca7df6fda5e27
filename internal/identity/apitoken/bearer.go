package apitoken

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const (
	// LastUsePrecision is how stale a token's last use may be, so that reads do not each cost a write.
	LastUsePrecision = time.Minute
	lastUseTimeout   = time.Second
)

// ErrUnknown refuses a token without saying whether it ever worked.
var ErrUnknown = fault.New(fault.Unauthenticated, "Send a working token as Authorization: Bearer <token>. This one is missing, expired or revoked.")

// Kind says whose token it is.
type Kind uint8

// The kinds of token.
const (
	Company Kind = iota + 1
	Tenant
	Staff
	PassHolder
)

// Bearer is whoever presented a working token. It is read afresh for each request.
type Bearer struct {
	Kind     Kind
	Reach    domain.Scope
	IssuedAt time.Time

	Token   domain.APIToken // a company token, or the one that vouched for a tenant
	Records []domain.Tenant // a tenant's, one for each location; the one that signed in is first
	User    domain.User
	PassID  domain.PassID
}

// Authenticate returns who holds a token.
func (s *Service) Authenticate(ctx context.Context, plain string) (Bearer, error) {
	b, err := store.Reading(ctx, s.db, func(tx *store.Tx) (Bearer, error) {
		if strings.HasPrefix(plain, passPrefix) {
			return passWith(tx, crypt.Hash(plain))
		}
		if strings.HasPrefix(plain, appPrefix) {
			return personWith(tx, crypt.Hash(plain))
		}
		t, err := tx.WorkingAPIToken(crypt.Hash(plain))
		return Bearer{Kind: Company, Reach: t.Reach(), IssuedAt: t.CreatedAt, Token: t}, err
	})
	if err != nil {
		return Bearer{}, fault.IfMissing(err, ErrUnknown)
	}
	if b.Kind == Company && s.db.Now().Sub(b.Token.LastUsedAt) >= LastUsePrecision {
		s.touch(ctx, b.Token)
	}
	return b, nil
}

// touch gives up if the database is busy or full. The next request will try again.
func (s *Service) touch(ctx context.Context, t domain.APIToken) {
	ctx, cancel := context.WithTimeout(ctx, lastUseTimeout)
	defer cancel()
	err := s.db.Write(ctx, func(tx *store.Tx) error { return tx.TouchAPIToken(t.ID) })
	if err != nil && !errors.Is(err, ctx.Err()) {
		s.log.Warn("a token's use was not recorded", "token", t.ULID, "error", err)
	}
}

func personWith(tx *store.Tx, tokenHash string) (Bearer, error) {
	t, err := tx.AppToken(tokenHash)
	if err != nil {
		return Bearer{}, err
	}
	if t.UserID != 0 {
		user, err := tx.UserByID(t.UserID)
		if err == nil && !user.Active() {
			err = ErrUnknown
		}
		return Bearer{Kind: Staff, Reach: user.Scope(), IssuedAt: t.IssuedAt, User: user}, err
	}
	issuer, err := tx.Issuer(t)
	if err != nil {
		return Bearer{}, err
	}
	tenant, err := tx.TenantByID(t.TenantID)
	if err != nil {
		return Bearer{}, err
	}
	records, err := recordsOf(tx, issuer.Reach(), tenant)
	return Bearer{Kind: Tenant, Reach: issuer.Reach(), IssuedAt: t.IssuedAt, Token: issuer, Records: records}, err
}

// recordsOf returns all of one person's records. It follows a merge.
func recordsOf(tx *store.Tx, reach domain.Scope, tenant domain.Tenant) (records []domain.Tenant, err error) {
	for tenant.MergedInto != 0 {
		if tenant, err = tx.TenantByID(tenant.MergedInto); err != nil {
			return nil, err
		}
	}
	if tenant.HasCompanyWideID() {
		records, err = tx.PartnerTenants(reach, tenant.ExternalID)
	}
	records = slices.DeleteFunc(records, func(t domain.Tenant) bool { return t.ID == tenant.ID })
	return slices.Insert(records, 0, tenant), err
}

// Require refuses all but a company token that has a scope.
func (b Bearer) Require(scope Scope) error {
	if b.Kind != Company || !slices.Contains(b.Token.Scopes, string(scope)) {
		return fault.New(fault.Forbidden, "This needs a company token with the scope %s.", scope).WithCode("missing_scope")
	}
	return nil
}

// RequirePerson refuses a company token.
func (b Bearer) RequirePerson() error {
	if b.Kind != Tenant && b.Kind != Staff {
		return fault.New(fault.Forbidden, "This needs a tenant or staff token.").WithCode("wrong_token_type")
	}
	return nil
}

// RequireTenant refuses all but a tenant's token.
func (b Bearer) RequireTenant() error {
	if b.Kind != Tenant {
		return fault.New(fault.Forbidden, "This needs a tenant token.").WithCode("wrong_token_type")
	}
	return nil
}

// Owner names the company or person behind the token. It stays the same from one of their tokens to the next.
func (b Bearer) Owner() string {
	switch {
	case b.Kind == Company:
		return fmt.Sprintf("company %d", b.Reach.Company)
	case b.Kind == Staff:
		return fmt.Sprintf("user %d", b.User.ID)
	case b.Records[0].HasCompanyWideID():
		return fmt.Sprintf("company %d tenant %s", b.Reach.Company, b.Records[0].ExternalID)
	}
	return fmt.Sprintf("tenant %d", b.Records[0].ID)
}
