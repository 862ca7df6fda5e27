package store

import "time"

// APITokenID identifies a company token.
type APITokenID = ID[APIToken]

// APIToken is a company's token for a partner or app. Only the hash of its secret is stored.
type APIToken struct {
	ID         ID[APIToken]
	ULID       string
	CompanyID  CompanyID
	Name       string
	Ending     string // the secret's last four characters
	Scopes     []string
	Limited    bool // to Locations
	Locations  []LocationID
	CreatedBy  string
	CreatedAt  time.Time
	LastUsedAt time.Time
	RevokedAt  time.Time
}

// Revoked reports whether the token has stopped working.
func (t APIToken) Revoked() bool { return !t.RevokedAt.IsZero() }

// Reach returns what the token may see.
func (t APIToken) Reach() Scope {
	return Scope{Company: t.CompanyID, Limited: t.Limited, Locations: t.Locations}
}

var (
	apiTokenColumns = columnsOf(`id ulid company_id name ending scopes limited locations created_by created_at last_used_at revoked_at`)
	selectAPITokens = `SELECT ` + apiTokenColumns.of("a") + ` FROM api_tokens a`
)

func apiTokenFields(t *APIToken) []any {
	return []any{
		&t.ID, &t.ULID, &t.CompanyID, &t.Name, &t.Ending, asJSON(&t.Scopes), &t.Limited, asJSON(&t.Locations),
		&t.CreatedBy, &t.CreatedAt, &t.LastUsedAt, &t.RevokedAt,
	}
}

// InsertAPIToken adds a token and sets its ids.
func (tx *Tx) InsertAPIToken(t *APIToken, tokenHash string) error {
	t.ULID, t.CreatedAt = NewULID(tx.Now), tx.Now
	statement := append(columns{"token_hash"}, apiTokenColumns[1:]...).insertInto("api_tokens")
	return insert(tx, &t.ID, statement, append([]any{tokenHash}, apiTokenFields(t)[1:]...)...)
}

// APIToken returns a company's token with that ULID, revoked or not.
func (tx *Tx) APIToken(company CompanyID, ulid string) (APIToken, error) {
	return one(tx, "token", apiTokenFields, selectAPITokens+` WHERE a.company_id = $1 AND a.ulid = $2`, company, ulid)
}

// WorkingAPIToken returns the token with that hash, unless it has been revoked.
func (tx *Tx) WorkingAPIToken(tokenHash string) (APIToken, error) {
	return one(tx, "token", apiTokenFields, selectAPITokens+` WHERE a.token_hash = $1 AND a.revoked_at IS NULL`, tokenHash)
}

// APITokens returns a page of a company's tokens, newest first, with the revoked last.
func (tx *Tx) APITokens(company CompanyID, page Page) ([]APIToken, error) {
	c := new(conditions).add("a.company_id = ?", company)
	query := selectAPITokens + c.where() + ` ORDER BY a.revoked_at IS NOT NULL, a.id DESC` + c.limit(page)
	return list(tx, apiTokenFields, query, c.args...)
}

// CountAPITokens returns how many tokens a company has made.
func (tx *Tx) CountAPITokens(company CompanyID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM api_tokens WHERE company_id = $1`, company)
}

// RevokeAPIToken stops a token, and reports whether it was still working.
func (tx *Tx) RevokeAPIToken(id APITokenID) (bool, error) {
	revoked, err := tx.affect(`UPDATE api_tokens SET revoked_at = $1 WHERE id = $2 AND revoked_at IS NULL`, tx.Now, id)
	return revoked > 0, err
}

// NoteAPITokenUse records that a token was used just now.
func (tx *Tx) NoteAPITokenUse(id APITokenID) error {
	return tx.exec(`UPDATE api_tokens SET last_used_at = $1 WHERE id = $2`, tx.Now, id)
}

// AppToken is a short-lived token for one member of staff, or for one tenant.
type AppToken struct {
	UserID    UserID
	TenantID  TenantID
	IssuerID  APITokenID // the company token that vouched for the tenant
	IssuedAt  time.Time
	ExpiresAt time.Time
}

var appTokenColumns = columnsOf(`user_id tenant_id issuer_id issued_at expires_at`)

func appTokenFields(t *AppToken) []any {
	return []any{&t.UserID, &t.TenantID, &t.IssuerID, &t.IssuedAt, &t.ExpiresAt}
}

// InsertAppToken adds a person's token.
func (tx *Tx) InsertAppToken(t *AppToken, tokenHash string) error {
	return tx.exec(append(columns{"token_hash"}, appTokenColumns...).insertInto("app_tokens"), append([]any{tokenHash}, appTokenFields(t)...)...)
}

// AppToken returns the unexpired token with that hash.
func (tx *Tx) AppToken(tokenHash string) (AppToken, error) {
	return one(tx, "token", appTokenFields,
		`SELECT `+appTokenColumns.of("a")+` FROM app_tokens a WHERE a.token_hash = $1 AND a.expires_at > $2`, tokenHash, tx.Now)
}

// Issuer returns the company token that vouched for a tenant, unless it has been revoked.
func (tx *Tx) Issuer(t AppToken) (APIToken, error) {
	return one(tx, "token", apiTokenFields, selectAPITokens+` WHERE a.id = $1 AND a.revoked_at IS NULL`, t.IssuerID)
}

// DeleteExpiredAppTokens forgets the tokens that no longer work.
func (tx *Tx) DeleteExpiredAppTokens() error {
	return tx.exec(`DELETE FROM app_tokens WHERE expires_at <= $1`, tx.Now)
}
