package store

import (
	"cmp"
	"time"

	"hasp/internal/domain"
)

var apiTokenTable = tableOf("api_tokens", func(t *domain.APIToken) row {
	return row{
		{"id", &t.ID}, {"ulid", &t.ULID}, {"company_id", &t.CompanyID}, {"name", &t.Name}, {"ending", &t.Ending}, {"scopes", asJSON(&t.Scopes)},
		{"limited", &t.Limited}, {"locations", asJSON(&t.Locations)}, {"created_by", &t.CreatedBy}, {"created_at", &t.CreatedAt},
		{"last_used_at", &t.LastUsedAt}, {"revoked_at", &t.RevokedAt},
	}
})

var selectAPITokens = apiTokenTable.selectAs("a")

// InsertAPIToken adds a token and sets its ids.
func (tx *Tx) InsertAPIToken(t *domain.APIToken, tokenHash string) error {
	t.ULID, t.CreatedAt = NewULID(tx.Now), tx.Now
	return apiTokenTable.insert(tx, t, field{"token_hash", tokenHash})
}

// APIToken returns a company's token with that ULID, revoked or not.
func (tx *Tx) APIToken(company domain.CompanyID, ulid string) (domain.APIToken, error) {
	return one(tx, "token", apiTokenTable.fields, selectAPITokens+` WHERE a.company_id = $1 AND a.ulid = $2`, company, ulid)
}

// WorkingAPIToken returns the token with that hash, unless it has been revoked.
func (tx *Tx) WorkingAPIToken(tokenHash string) (domain.APIToken, error) {
	return one(tx, "token", apiTokenTable.fields, selectAPITokens+` WHERE a.token_hash = $1 AND a.revoked_at IS NULL`, tokenHash)
}

// APITokens returns a page of a company's tokens, newest first, with the revoked last.
func (tx *Tx) APITokens(company domain.CompanyID, page domain.Page) ([]domain.APIToken, error) {
	c := new(conditions).add("a.company_id = ?", company)
	query := selectAPITokens + c.where() + ` ORDER BY a.revoked_at IS NOT NULL, a.id DESC` + c.limit(page)
	return list(tx, apiTokenTable.fields, query, c.args...)
}

// CountAPITokens returns how many tokens a company has made.
func (tx *Tx) CountAPITokens(company domain.CompanyID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM api_tokens WHERE company_id = $1`, company)
}

// RevokeAPIToken stops a token, and reports whether it was still working.
func (tx *Tx) RevokeAPIToken(id domain.APITokenID) (bool, error) {
	revoked, err := tx.execCount(`UPDATE api_tokens SET revoked_at = $1 WHERE id = $2 AND revoked_at IS NULL`, tx.Now, id)
	return revoked > 0, err
}

// TouchAPIToken records that a token was used just now.
func (tx *Tx) TouchAPIToken(id domain.APITokenID) error {
	return tx.exec(`UPDATE api_tokens SET last_used_at = $1 WHERE id = $2`, tx.Now, id)
}

// AppToken is a short-lived token for one member of staff, or for one tenant.
type AppToken struct {
	UserID    domain.UserID
	TenantID  domain.TenantID
	IssuerID  domain.APITokenID // the company token that vouched for the tenant
	IssuedAt  time.Time
	ExpiresAt time.Time
}

var appTokenTable = tableOf("app_tokens", func(t *AppToken) row {
	return row{
		{"user_id", &t.UserID}, {"tenant_id", &t.TenantID}, {"issuer_id", &t.IssuerID}, {"issued_at", &t.IssuedAt},
		{"expires_at", &t.ExpiresAt},
	}
})

// InsertAppToken adds a person's token.
func (tx *Tx) InsertAppToken(t *AppToken, tokenHash string) error {
	return appTokenTable.insert(tx, t, field{"token_hash", tokenHash})
}

// AppToken returns the unexpired token with that hash.
func (tx *Tx) AppToken(tokenHash string) (AppToken, error) {
	return one(tx, "token", appTokenTable.fields,
		appTokenTable.selectAs("a")+` WHERE a.token_hash = $1 AND a.expires_at > $2`, tokenHash, tx.Now)
}

// Issuer returns the company token that vouched for a tenant, unless it has been revoked.
func (tx *Tx) Issuer(t AppToken) (domain.APIToken, error) {
	return one(tx, "token", apiTokenTable.fields, selectAPITokens+` WHERE a.id = $1 AND a.revoked_at IS NULL`, t.IssuerID)
}

// DeleteExpiredAppTokens forgets the tokens that no longer work.
func (tx *Tx) DeleteExpiredAppTokens() error {
	return cmp.Or(tx.exec(`DELETE FROM app_tokens WHERE expires_at <= $1`, tx.Now), tx.exec(`DELETE FROM pass_tokens WHERE expires_at <= $1`, tx.Now))
}
