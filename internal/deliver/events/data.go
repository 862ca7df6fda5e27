package events

import (
	"cmp"
	"strconv"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/store"
)

// Data is an event as it is published, by the API and by webhooks alike. Each id has both of its spellings.
type Data struct {
	Cursor               string         `json:"cursor"`
	UnitID               string         `json:"unit_id"`
	CRMUnitID            *string        `json:"crm_unit_id"`
	ExternalUnitID       *string        `json:"external_unit_id"`
	UnitName             string         `json:"unit_name"`
	LocationID           string         `json:"location_id"`
	PMSLocationCode      *string        `json:"pms_location_code"`
	ExternalLocationCode *string        `json:"external_location_code"`
	TenantID             *string        `json:"tenant_id"`
	PMSTenantID          *string        `json:"pms_tenant_id"`
	ExternalTenantID     *string        `json:"external_tenant_id"`
	AccessState          *access.State  `json:"access_state"`
	AccessReason         *access.Reason `json:"access_reason"`
	PreviousAccessState  *access.State  `json:"previous_access_state"`
	PreviousAccessReason *access.Reason `json:"previous_access_reason"`
	Via                  domain.Via     `json:"via"`
	HappenedAt           string         `json:"happened_at"`
}

// DataOf returns an event in its published form.
func DataOf(e store.FeedEvent) Data {
	unit, code, tenant := text.OrNil(e.After.ExternalID), text.OrNil(e.LocationCode), text.OrNil(cmp.Or(e.After.PMSTenantID, e.TenantExternalID))
	return Data{
		Cursor: strconv.FormatInt(e.Position, 10), UnitID: e.UnitULID, CRMUnitID: unit, ExternalUnitID: unit, UnitName: e.After.Name,
		LocationID: e.LocationULID, PMSLocationCode: code, ExternalLocationCode: code,
		TenantID: text.OrNil(e.TenantULID), PMSTenantID: tenant, ExternalTenantID: tenant,
		AccessState: text.OrNil(e.After.Outcome.State()), AccessReason: text.OrNil(e.After.Outcome.Reason()),
		PreviousAccessState: text.OrNil(e.Before.State()), PreviousAccessReason: text.OrNil(e.Before.Reason()),
		Via: e.Via, HappenedAt: e.At.UTC().Format(time.RFC3339),
	}
}

// Of returns the event of one history entry. It needs a write, since the event may not have its place in the feed yet.
func Of(tx *store.Tx, company domain.CompanyID, entry domain.ID[domain.HistoryEntry]) (Data, error) {
	for {
		position, err := tx.FeedPosition(entry)
		if err != nil {
			return Data{}, err
		}
		if position != 0 {
			found, err := tx.FeedEvents(domain.Scope{Company: company}, position-1, 1)
			if err != nil {
				return Data{}, err
			}
			return DataOf(found[0]), nil
		}
		if _, err := tx.NumberEvents(company, numberBatch); err != nil {
			return Data{}, err
		}
	}
}
