// Package hummingbird reads Tenant Inc's Hummingbird through the Nectar API.
package hummingbird

import (
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

const (
	appID           = "app_id"
	companyID       = "company_id"
	propertyID      = "property_id"
	apiKey          = "api_key"
	tenantIDField   = "tenant_id_field"
	lockoutWords    = "lockout_words"
	auctionWords    = "auction_words"
	unrentableWords = "unrentable_words"
	ordinaryWords   = "ordinary_words"
)

// Connector returns the Hummingbird connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:          "hummingbird",
		Name:         "Hummingbird (Tenant Inc)",
		Basis:        "other people's clients, which show nothing of lockouts or webhooks",
		Experimental: true,
		Fields: []outbound.Field{
			{Key: appID, Label: "Application id", Help: "From Nectar. It starts with app.", Required: true},
			{Key: companyID, Label: "Company id", Required: true},
			{Key: propertyID, Label: "Property id", Required: true},
			{Key: apiKey, Label: "API key", Secret: true, Required: true},
			{
				Key: lockoutWords, Label: "Words that mean locked out", Multiline: true,
				Help: "Unit states or lease standings, one a line. With none, Hasp reads no lockouts. Delinquent only means late.",
			},
			{Key: auctionWords, Label: "Words that mean auction", Multiline: true},
			{Key: unrentableWords, Label: "Words that mean unrentable", Multiline: true, Help: "They count only on a unit with no tenant."},
			{
				Key: ordinaryWords, Label: "Words that mean none of these", Default: "Available\nCurrent\nDelinquent", Multiline: true,
				Help: "A sweep warns of any word that is in no list.",
			},
			{
				Key: tenantIDField, Label: "Tenant id field", Default: "Contact.id", Advanced: true,
				Help: "Where a row of /tenants has the person's id. The default is a guess.",
			},
			outbound.AddressField("https://prod.edge.tenant.dev/api/v3"),
		},
		Schedule:      pms.QuarterHourly,
		AccountFields: []string{appID, companyID},
		Readable:      readable,
		Webhook: &pms.Webhook{
			Help:   "If Tenant Inc can call a URL for you, give them this one and keep it private. Any call makes Hasp read the property again.",
			Verify: pms.VerifyURLSecret,
			Parse: func(outbound.Settings, []byte) ([]pms.Event, error) {
				return []pms.Event{{Kind: pms.RereadAll, Type: "cue"}}, nil
			},
		},
		Source: func(link *pms.Link) pms.Source { return source{link} },
	}
}

func readable(settings outbound.Settings) pms.Reads {
	kinds := []fact.Kind{fact.Ledger, fact.MoveIn, fact.Balance, fact.PaidThrough}
	for key, kind := range map[string]fact.Kind{lockoutWords: fact.Lockout, auctionWords: fact.Auction, unrentableWords: fact.Unrentable} {
		if len(pms.WordsOf(settings, key)) > 0 {
			kinds = append(kinds, kind)
		}
	}
	return pms.Sweeps(kinds...)
}

type source struct{ *pms.Link }

func (s source) Check(ctx context.Context) error {
	found, err := s.get(ctx, s.unitsPath(), page(1, 0))
	if err == nil && len(found.Units) == 0 {
		return outbound.Errorf(outbound.NotFound, "Hummingbird lists no units for this property. Check the property id.")
	}
	if err != nil {
		return err
	}
	// A key that may not list properties still works, so a failure only leaves the zone unknown.
	properties, _ := list(ctx, s, "/properties", "properties", nil, func(d data) []property { return d.Properties })
	s.Timezone = pms.Index(properties, func(p property) pms.Scalar { return p.ID })[s.Settings[propertyID]].Timezone.String()
	return nil
}
