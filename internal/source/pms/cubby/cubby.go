// Package cubby reads Cubby through its search API.
package cubby

import (
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

const (
	facilityID = "facility_id"
	apiKey     = "api_key"
)

// Connector returns the Cubby connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:   "cubby",
		Name:  "Cubby",
		Basis: "the vendor's API documentation and, for exemptions, a customer's client",
		Fields: []outbound.Field{
			{Key: facilityID, Label: "Facility id", Help: "It starts with fac_.", Required: true},
			{
				Key: apiKey, Label: "API key", Secret: true, Required: true,
				Help: "Ask Cubby support for a Search key with PII access. Without PII access there are no names or phones.",
			},
			outbound.AddressField("https://api.cubbystorage.com/v1"),
		},
		Schedule:      pms.QuarterHourly,
		AccountFields: []string{apiKey},
		Readable: func(outbound.Settings) pms.Reads {
			return pms.Sweeps(fact.Ledger, fact.MoveIn, fact.Balance, fact.PaidThrough, fact.Lockout, fact.LockExempt, fact.Auction, fact.Unrentable)
		},
		Webhook: &pms.Webhook{
			Help: "Ask Cubby support to send Move In, Move Out, Tenant Overlocked, Overlock Remove Needed and Auction Scheduled " +
				"to this URL. Cubby signs nothing, so keep the URL private. Each call makes Hasp read the unit again.",
			Verify: pms.VerifyURLSecret,
			Parse:  parseEvent,
		},
		Source: func(link *pms.Link) pms.Source { return source{link} },
	}
}

type source struct{ *pms.Link }

func (s source) Check(ctx context.Context) error {
	found, err := s.search(ctx, "facilities", s.facility())
	if err == nil && len(found.Locations) == 0 {
		return outbound.Errorf(outbound.NotFound, "Cubby has no facility with this id.")
	}
	if err == nil {
		s.Timezone = found.Locations[0].Timezone.String()
	}
	return err
}

// parseEvent gives only a cue, because the body has no event name, id or time.
func parseEvent(settings outbound.Settings, body []byte) ([]pms.Event, error) {
	e, err := pms.DecodeEvent[struct {
		Lease lease `json:"lease"`
	}](body)
	if err != nil || e.Lease.UnitID.Blank() || !pms.SameID(e.Lease.FacilityID.String(), settings[facilityID]) {
		return nil, err
	}
	return []pms.Event{{Kind: pms.RereadUnit, Type: "lease event", UnitID: e.Lease.UnitID.String()}}, nil
}
