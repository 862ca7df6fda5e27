// Package sitelink reads SiteLink Web Edition through its SOAP services.
package sitelink

import (
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

const (
	corpCode     = "corp_code"
	locationCode = "location_code"
	userName     = "user"
	password     = "password"
	licenceKey   = "api_key"
	reportingURL = "reporting_url"
)

// The keys of the two polls.
const (
	GatePoll = "gate"
	UnitPoll = "units"
)

// Connector returns the SiteLink connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:   "sitelink",
		Name:  "SiteLink",
		Basis: "other people's SiteLink clients, since the vendor's manual is not public",
		Fields: []outbound.Field{
			{Key: corpCode, Label: "Corporate code", Required: true},
			{Key: locationCode, Label: "Location code", Help: "Such as L001.", Required: true},
			{Key: userName, Label: "API user name", Help: "The name alone: Hasp adds the licence key to it.", Required: true},
			{Key: password, Label: "Password", Secret: true, Required: true},
			{Key: licenceKey, Label: "API licence key", Secret: true, Required: true},
			outbound.AddressField("https://api.smdservers.net/CCWs_3.5/CallCenterWs.asmx"),
			{
				Key: reportingURL, Label: "Reporting address", URL: true, Advanced: true,
				Help: "Leave blank when ReportingWs.asmx is in the same folder as the API address.",
			},
		},
		Schedule: pms.QuarterHourly,
		Polls: []pms.Poll{
			{Key: GatePoll, Name: "Gate lockouts", Phase: 1.0 / 3},
			{Key: UnitPoll, Name: "Move-ins and move-outs", Phase: 2.0 / 3},
		},
		// Two logons of one account at once fail with code -99.
		Limit:         outbound.Limit{OneAtATime: true},
		AccountFields: []string{corpCode, userName},
		Readable: func(outbound.Settings) pms.Reads {
			return pms.Sweeps(fact.Ledger, fact.MoveIn, fact.Balance, fact.PaidThrough, fact.Lockout, fact.LockExempt, fact.Unrentable)
		},
		Source: func(link *pms.Link) pms.Source { return source{link} },
	}
}

type source struct{ *pms.Link }

func (s source) Check(ctx context.Context) error {
	_, err := s.call(ctx, callCenter, "SiteInformation")
	return err
}
