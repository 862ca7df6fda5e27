// Package stora reads Stora through its Public API, version 2025-09.
package stora

import (
	"context"
	"net/url"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

const (
	siteID        = "site_id"
	accessToken   = "access_token"
	clientID      = "client_id"
	clientSecret  = "client_secret"
	scope         = "scope"
	webhookSecret = "webhook_secret"
)

// Connector returns the Stora connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:   "stora",
		Name:  "Stora",
		Basis: "the vendor's guides and API reference",
		Fields: []outbound.Field{
			{Key: siteID, Label: "Site id", Help: "It starts with site_.", Required: true},
			{Key: accessToken, Label: "Access token", Help: "Made in Stora's back office. It is not used if you give a client id and secret.", Secret: true},
			{Key: clientID, Label: "OAuth client id"},
			{Key: clientSecret, Label: "OAuth client secret", Secret: true},
			{Key: webhookSecret, Label: "Webhook signing secret", Help: "Stora gives it when you add a webhook endpoint. Without it, webhooks are refused.", Secret: true},
			{
				Key: scope, Label: "OAuth scopes", Advanced: true,
				Default: "public.unit:read public.unit_allocation:read public.tenancy:read public.contact:read",
			},
			outbound.AddressField("https://public-api.stora.co/2025-09"),
		},
		Schedule:      pms.QuarterHourly,
		Limit:         outbound.Limit{PerMinute: 60},
		AccountFields: []string{accessToken, clientID},
		// Stora has no balance or paid-through field, and its open invoices understate a debt.
		Readable: func(outbound.Settings) pms.Reads {
			return pms.Sweeps(fact.Ledger, fact.MoveIn, fact.Lockout, fact.Auction, fact.Unrentable)
		},
		Check: func(settings outbound.Settings, problems *fault.Fields) {
			if settings[accessToken] == "" && !hasClient(settings) {
				problems.Add(accessToken, "Give an access token, or both a client id and a client secret.")
			}
		},
		Webhook: &pms.Webhook{
			Help: "In Stora, add a webhook endpoint with this URL for the unit and contact events. " +
				"Then enter the signing secret that Stora gives you in this connection's settings.",
			Verify: verify,
			Parse:  parseEvent,
		},
		Source: func(link *pms.Link) pms.Source { return &source{Link: link} },
	}
}

func hasClient(settings outbound.Settings) bool {
	return settings[clientID] != "" && settings[clientSecret] != ""
}

type source struct {
	*pms.Link
	signIn outbound.SignIn
}

func (s *source) site() url.Values { return url.Values{"site_id": {s.Settings[siteID]}} }

func (s *source) Check(ctx context.Context) error {
	query := s.site()
	query.Set("limit", "1")
	found, err := s.get(ctx, "/units", query)
	if err == nil && len(found.Units) == 0 {
		return outbound.Errorf(outbound.NotFound, "Stora lists no units for this site. Check the site id.")
	}
	return err
}
