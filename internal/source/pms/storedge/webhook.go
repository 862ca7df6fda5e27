package storedge

import (
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// verify takes a shared secret, since storEDGE is not known to sign anything.
func verify(_ outbound.Settings, secret string, delivery pms.Delivery) bool {
	header := strings.TrimPrefix(delivery.Header.Get("Authorization"), "Bearer ")
	return pms.SameSecret(secret, header) || pms.SameSecret(secret, delivery.URLSecret)
}

type envelope struct {
	ID   pms.Scalar `json:"id"`
	Type pms.Scalar `json:"type"`
	Time pms.Scalar `json:"time"`
	Body struct {
		FacilityID pms.Scalar `json:"facility_id"`
		UnitID     pms.Scalar `json:"unit_id"`
		TenantID   pms.Scalar `json:"tenant_id"`
		LedgerID   pms.Scalar `json:"ledger_id"`
	} `json:"body"`
}

func parseEvent(settings outbound.Settings, body []byte) ([]pms.Event, error) {
	e, err := pms.DecodeEvent[envelope](body)
	if err != nil || !e.Body.FacilityID.Blank() && !pms.SameID(e.Body.FacilityID.String(), settings[facilityID]) {
		return nil, err
	}
	event := pms.Event{
		ID: e.ID.String(), Type: strings.TrimSuffix(strings.TrimPrefix(e.Type.String(), "com.storedge."), ".v1"),
		UnitID: e.Body.UnitID.String(), TenantID: e.Body.TenantID.String(), LedgerID: e.Body.LedgerID.String(),
	}
	switch event.Type {
	case "unit.overlock-applied", "unit.overlock-removed":
		if event.UnitID == "" {
			return nil, outbound.Errorf(outbound.Unreadable, "The overlock event names no unit.")
		}
		event.Kind, event.Facts.Lockout = pms.UnitFacts, fact.Set(event.Type == "unit.overlock-applied")
	case "unit.deleted":
		event.Kind = pms.RereadAll // only a sweep archives
	case "unit.created", "unit.updated", "ledger.moved-in", "ledger.moved-out", "lead.moved-in", "tenant.created", "tenant.updated",
		"gate-access.code-changed", "gate-access.code-enabled", "gate-access.code-locked-out", "gate-access.code-terminated":
		switch {
		case event.UnitID != "":
			event.Kind = pms.RereadUnit
		case event.TenantID != "":
			event.Kind = pms.RereadTenant
		default:
			return nil, nil
		}
	default:
		return nil, nil
	}
	if event.At, err = pms.EventTime(e.Time); err != nil {
		return nil, err
	}
	return []pms.Event{event}, nil
}
