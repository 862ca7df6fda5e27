// Package storedge reads storEDGE (Storable Edge) through its v1 API.
package storedge

import (
	"context"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

const (
	facilityID = "facility_id"
	accessID   = "access_id"
	secretKey  = "secret"
)

// Connector returns the storEDGE connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:   "storedge",
		Name:  "storEDGE",
		Basis: "the vendor's API pages and, for webhooks, another product's client",
		Fields: []outbound.Field{
			{Key: facilityID, Label: "Facility id", Help: "The long id with dashes, not the facility's name.", Required: true},
			{Key: accessID, Label: "API access id", Help: "The OAuth consumer key issued to your company.", Secret: true, Required: true},
			{Key: secretKey, Label: "API secret", Secret: true, Required: true},
			outbound.AddressField("https://api.storedgefms.com/v1"),
		},
		Schedule:      pms.Schedule{Every: 24 * time.Hour, Nightly: true},
		AccountFields: []string{accessID},
		Readable: func(outbound.Settings) pms.Reads {
			reads := pms.Sweeps(fact.Ledger, fact.MoveIn, fact.Balance, fact.PaidThrough, fact.LockExempt, fact.Unrentable)
			reads.Ever |= fact.KindsOf(fact.Lockout)
			return reads
		},
		Webhook: &pms.Webhook{
			Help: "In Storable Edge, send the unit, ledger and tenant events to this URL. Overlocks reach Hasp in no other way. " +
				"The secret may be in the URL, or in a custom header: Authorization: Bearer <secret>.",
			Verify: verify,
			Parse:  parseEvent,
		},
		Source: func(link *pms.Link) pms.Source { return source{link} },
	}
}

type source struct{ *pms.Link }

func (s source) Check(ctx context.Context) error {
	_, err := s.get(ctx, "/info", nil)
	return err
}
