package api

import (
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// These groups of fields recur in replies, each with both of its spellings.

type unitIDs struct {
	UnitID         *string `json:"unit_id"`
	CRMUnitID      *string `json:"crm_unit_id"`
	ExternalUnitID *string `json:"external_unit_id"`
}

func unitIDsOf(ulid, externalID string) unitIDs {
	return unitIDs{text.OrNil(ulid), text.OrNil(externalID), text.OrNil(externalID)}
}

type tenantIDs struct {
	TenantID         *string `json:"tenant_id"`
	PMSTenantID      *string `json:"pms_tenant_id"`
	ExternalTenantID *string `json:"external_tenant_id"`
}

func tenantIDsOf(ulid, externalID string) tenantIDs {
	return tenantIDs{text.OrNil(ulid), text.OrNil(externalID), text.OrNil(externalID)}
}

type locationIDs struct {
	LocationID           string  `json:"location_id"`
	PMSLocationCode      *string `json:"pms_location_code"`
	ExternalLocationCode *string `json:"external_location_code"`
}

func locationIDsOf(l domain.Location) locationIDs {
	return locationIDs{l.ULID, text.OrNil(l.Code), text.OrNil(l.Code)}
}

type outcomeData struct {
	AccessState  *access.State  `json:"access_state"`
	AccessReason *access.Reason `json:"access_reason"`
}

func outcomeOf(o access.Outcome) outcomeData {
	return outcomeData{text.OrNil(o.State()), text.OrNil(o.Reason())}
}
