package store

import (
	"time"

	"hasp/internal/domain"
)

var consentTable = tableOf("text_consents", func(c *domain.TextConsent) row {
	return row{{"tenant_id", &c.TenantID}, {"phone", &c.Phone}, {"agreed", &c.Agreed}, {"recorded_by", &c.RecordedBy}, {"recorded_at", &c.RecordedAt}}
})

// TextConsent returns what a tenant last said about texts, which is zero if they were never asked.
func (tx *Tx) TextConsent(tenant domain.TenantID) (domain.TextConsent, error) {
	return oneOr(tx, domain.TextConsent{}, consentTable.fields, consentTable.selectAs("c")+` WHERE c.tenant_id = $1`, tenant)
}

// SaveTextConsent records what a tenant said.
func (tx *Tx) SaveTextConsent(c domain.TextConsent) error {
	return tx.upsert("text_consents", consentTable.row(&c), "tenant_id")
}

// OptedOutAt returns when a phone or email asked a company to stop, or zero if it has not.
func (tx *Tx) OptedOutAt(company domain.CompanyID, address string) (time.Time, error) {
	return oneOr(tx, time.Time{}, single[time.Time], `SELECT at FROM opt_outs WHERE company_id = $1 AND address = $2`, company, address)
}

// SetOptedOut records that a phone or email wants no more from a company, or wants it again.
func (tx *Tx) SetOptedOut(company domain.CompanyID, address string, out bool) error {
	if !out {
		return tx.exec(`DELETE FROM opt_outs WHERE company_id = $1 AND address = $2`, company, address)
	}
	return tx.exec(`INSERT INTO opt_outs (company_id, address, at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, company, address, tx.Now)
}

// TenantWithPhone returns the company's tenant who most likely sent a text: the one last
// texted at that number, or else the newest who has it. They are zero if nobody does.
func (tx *Tx) TenantWithPhone(company domain.CompanyID, phone string) (domain.Tenant, error) {
	return oneOr(tx, domain.Tenant{}, tenantTable.fields, selectTenants+`
		WHERE t.location_id IN (SELECT id FROM locations WHERE company_id = $1) AND t.phone = $2 AND t.merged_into IS NULL
		ORDER BY (SELECT MAX(m.id) FROM messages m WHERE m.tenant_id = t.id AND m.address = $2) DESC NULLS LAST, t.id DESC LIMIT 1`, company, phone)
}

// TwilioAccount is a company's settings for sending texts.
type TwilioAccount struct {
	CompanyID      domain.CompanyID
	ULID           string // in the addresses that Twilio calls
	SealedSettings []byte
}

var twilioTable = tableOf("twilio_accounts", func(a *TwilioAccount) row {
	return row{{"company_id", &a.CompanyID}, {"ulid", &a.ULID}, {"sealed_settings", &a.SealedSettings}}
})

// TwilioAccountOf returns a company's account, which is zero if it has none.
func (tx *Tx) TwilioAccountOf(company domain.CompanyID) (TwilioAccount, error) {
	return oneOr(tx, TwilioAccount{}, twilioTable.fields, twilioTable.selectAs("a")+` WHERE a.company_id = $1`, company)
}

// TwilioAccount returns the account with that ULID, whichever company has it.
func (tx *Tx) TwilioAccount(ulid string) (TwilioAccount, error) {
	return one(tx, "Twilio account", twilioTable.fields, twilioTable.selectAs("a")+` WHERE a.ulid = $1`, ulid)
}

// SaveTwilioAccount adds or replaces a company's account.
func (tx *Tx) SaveTwilioAccount(a TwilioAccount) error {
	return tx.upsert("twilio_accounts", twilioTable.row(&a), "company_id")
}

// DeleteTwilioAccount forgets a company's account and its credentials.
func (tx *Tx) DeleteTwilioAccount(company domain.CompanyID) error {
	return tx.exec(`DELETE FROM twilio_accounts WHERE company_id = $1`, company)
}
