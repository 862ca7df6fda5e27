package store

import (
	"time"

	"hasp/internal/domain"
)

// TenantLink is a private link to a tenant's own page.
type TenantLink struct {
	TenantID  domain.TenantID
	CreatedAt time.Time
}

var tenantLinkTable = tableOf("tenant_links", func(l *TenantLink) row { return row{{"tenant_id", &l.TenantID}, {"created_at", &l.CreatedAt}} })

// InsertTenantLink adds a link.
func (tx *Tx) InsertTenantLink(tenant domain.TenantID, tokenHash string) error {
	return tenantLinkTable.insert(tx, &TenantLink{tenant, tx.Now}, field{"token_hash", tokenHash})
}

// TenantLink returns the link with that hash.
func (tx *Tx) TenantLink(tokenHash string) (TenantLink, error) {
	return one(tx, "link", tenantLinkTable.fields, tenantLinkTable.selectAs("k")+` WHERE k.token_hash = $1`, tokenHash)
}

// TenantLinks returns a tenant's links.
func (tx *Tx) TenantLinks(tenant domain.TenantID) ([]TenantLink, error) {
	return list(tx, tenantLinkTable.fields, tenantLinkTable.selectAs("k")+` WHERE k.tenant_id = $1`, tenant)
}

// EndTenantLinks ends all of a tenant's links. A message that is waiting with one of them gets another.
func (tx *Tx) EndTenantLinks(t *domain.Tenant) error {
	// Or a link that is being made for the old phone could outlive it.
	if err := tx.LockMessages(t.CompanyID); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM tenant_links WHERE tenant_id = $1`, t.ID); err != nil {
		return err
	}
	return tx.exec(`UPDATE messages SET sealed_link = NULL, due_at = $1 WHERE tenant_id = $2 AND status IN ($3, $4)`,
		tx.Now, t.ID, domain.MessageQueued, domain.MessageInOutbox)
}

// endLinksIfReplaced ends links that went to a phone or email which is no longer the tenant's, or to a record that is no longer theirs.
func (tx *Tx) endLinksIfReplaced(before, after *domain.Tenant) error {
	if before.Phone != "" && before.Phone != after.Phone || before.Email != "" && before.Email != after.Email || before.MergedInto != after.MergedInto {
		return tx.EndTenantLinks(after)
	}
	return nil
}

// InsertPassLink adds a link to the page of a pass's holder.
func (tx *Tx) InsertPassLink(pass domain.PassID, tokenHash string) error {
	return tx.insert("pass_links", row{{"pass_id", pass}, {"token_hash", tokenHash}})
}

// PassByLink returns the pass whose link has that hash, ended or not.
func (tx *Tx) PassByLink(tokenHash string) (domain.Pass, error) {
	return one(tx, "link", passTable.fields, selectPasses+` JOIN pass_links k ON k.pass_id = s.id WHERE k.token_hash = $1`, tokenHash)
}

var visitTable = tableOf("tenant_visits", func(v *domain.Visits) row { return row{{"page_at", &v.Page}, {"app_at", &v.App}} })

// Visits returns when a tenant last looked for themselves.
func (tx *Tx) Visits(tenant domain.TenantID) (domain.Visits, error) {
	return oneOr(tx, domain.Visits{}, visitTable.fields, visitTable.selectAs("v")+` WHERE v.tenant_id = $1`, tenant)
}

// AddVisits records visits. A zero time leaves the stored one.
func (tx *Tx) AddVisits(tenant domain.TenantID, v domain.Visits) error {
	return tx.exec(`INSERT INTO tenant_visits (tenant_id, page_at, app_at) VALUES ($1, $2, $3) ON CONFLICT (tenant_id) DO UPDATE
		SET page_at = COALESCE(excluded.page_at, tenant_visits.page_at), app_at = COALESCE(excluded.app_at, tenant_visits.app_at)`, tenant, v.Page, v.App)
}

// Stay is the span of one tenancy.
type Stay struct{ BeganAt, EndedAt time.Time }

// Stays returns a tenant's tenancies, present and former, in the order that they began.
func (tx *Tx) Stays(tenant domain.TenantID) ([]Stay, error) {
	return list(tx, func(s *Stay) []any { return []any{&s.BeganAt, &s.EndedAt} }, `SELECT began_at, ended_at FROM tenancies WHERE tenant_id = $1 ORDER BY began_at`, tenant)
}
