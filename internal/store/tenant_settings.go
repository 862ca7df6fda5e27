package store

import (
	"time"

	"hasp/internal/domain"
)

var tenantSettingsTable = tableOf("tenant_settings", func(s *domain.TenantSettings) row {
	return row{
		{"location_id", &s.LocationID}, {"office_phone", &s.OfficePhone}, {"pay_url", &s.PayURL}, {"guest_passes", &s.GuestPasses},
		{"notices", asJSON(&s.Notices)}, {"warn_days", &s.WarnDays}, {"by_text", &s.ByText}, {"by_email", &s.ByEmail}, {"lease_agrees", &s.LeaseAgrees},
	}
})

// TenantSettings returns what a location shows and tells its tenants.
func (tx *Tx) TenantSettings(location domain.LocationID) (domain.TenantSettings, error) {
	return oneOr(tx, domain.DefaultTenantSettings(location), tenantSettingsTable.fields,
		tenantSettingsTable.selectAs("s")+` WHERE s.location_id = $1`, location)
}

// SaveTenantSettings saves them, and has the location looked over for warnings if those are on.
func (tx *Tx) SaveTenantSettings(s domain.TenantSettings) error {
	var warnDue time.Time
	if s.Sends(domain.NoticeEnding) {
		warnDue = tx.Now
	}
	if err := tx.upsert("tenant_settings", append(tenantSettingsTable.row(&s), field{"warn_due_at", warnDue}), "location_id"); err != nil {
		return err
	}
	return update(tx, "locations", s.LocationID, row{{"sends_notices", len(s.Notices) > 0}})
}

// LocationsToWarn returns the locations with warnings on at which something has changed, or time has passed, since the last look.
func (tx *Tx) LocationsToWarn() ([]domain.LocationID, error) {
	return list(tx, single[domain.LocationID], `SELECT s.location_id FROM tenant_settings s JOIN locations l ON l.id = s.location_id
		WHERE s.warn_due_at IS NOT NULL AND (s.warn_due_at <= $1 OR s.warned_revision <> l.revision)`, tx.Now)
}

// SetWarned records that a location has been looked over as it now stands, and when to look again.
func (tx *Tx) SetWarned(at domain.Location, again time.Time) error {
	return tx.exec(`UPDATE tenant_settings SET warned_revision = $1, warn_due_at = $2 WHERE location_id = $3 AND warn_due_at IS NOT NULL`, at.Revision, again, at.ID)
}
