// Package ssm reads Self Storage Manager, as a preset of the feed connector.
// What is not publicly known of its API is a setting.
package ssm

import (
	"maps"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/urlfeed"
)

const (
	facilityCode  = "facility_code"
	user          = "user"
	password      = "password"
	userField     = "login_user_field"
	passwordField = "login_password_field"
	tokenField    = "token_field"
	tokenHeader   = "token_header"

	guess = "The default is a guess: check it against the vendor's manual."
)

// Connector returns the Self Storage Manager connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:          "ssm",
		Name:         "Self Storage Manager",
		Basis:        "one integrator's notes, and a guess at how to sign in",
		Experimental: true,
		Fields: []outbound.Field{
			{Key: outbound.BaseURL, Label: "API address", Help: "Your own address from the vendor, without /api.", URL: true, Required: true},
			{Key: user, Label: "API user name", Required: true},
			{Key: password, Label: "API password", Secret: true, Required: true},
			{Key: facilityCode, Label: "Facility code", Help: "With any leading zeros, such as 012.", Required: true},
			{Key: urlfeed.UnitName, Label: "Unit number field", Help: "The field of GetUnitsList that holds the number on the door.", Required: true},
			{
				Key: urlfeed.TenantID, Label: "Tenant id field", Default: "LeaseNumber", Required: true,
				Help: "With LeaseNumber, one person with two units counts as two tenants. Use a field for the person if there is one.",
			},
			{Key: urlfeed.MoveIn, Label: "Move-in date field", Advanced: true},
			{Key: urlfeed.PaidThrough, Label: "Paid-through date field", Help: "Without it, a balance never locks anyone out.", Advanced: true},
			urlfeed.DateFormatField,
			{Key: urlfeed.YesWords, Label: "Gate statuses that mean locked out", Default: "Delinquent", Multiline: true, Advanced: true},
			{Key: userField, Label: "Sign-in field for the user name", Default: "UserName", Help: guess, Advanced: true},
			{Key: passwordField, Label: "Sign-in field for the password", Default: "Password", Help: guess, Advanced: true},
			{Key: tokenField, Label: "Reply field for the token", Default: "Token", Help: guess, Advanced: true},
			{Key: tokenHeader, Label: "Header for the token", Default: "Authorization", Help: "Authorization is sent with the word Bearer. " + guess, Advanced: true},
		},
		Schedule:      pms.QuarterHourly,
		AccountFields: []string{outbound.BaseURL, user},
		Readable:      func(settings outbound.Settings) pms.Reads { return mapping(settings).Reads() },
		Check: func(settings outbound.Settings, problems *fault.Fields) {
			urlfeed.CheckHeader(settings, tokenHeader, problems)
		},
		Source: func(link *pms.Link) pms.Source { return &source{Link: link} },
	}
}

func mapping(settings outbound.Settings) urlfeed.Mapping {
	m := urlfeed.Mapping{
		urlfeed.RowsPath: "UnitDetailLists", urlfeed.UnitID: "UnitId", urlfeed.Status: "UnitStatus",
		urlfeed.FirstName: "TenantFirstName", urlfeed.LastName: "TenantLastName", urlfeed.WholeName: "TenantName",
		urlfeed.Phone: "TenantCellPhone", urlfeed.OtherPhone: "TenantHomePhone", urlfeed.Email: "TenantEmail",
		urlfeed.LedgerID: "LeaseNumber", urlfeed.LeaseStatus: "LeaseStatus", urlfeed.Balance: "Balance",
		urlfeed.Lockout: "GateStatus", urlfeed.NoWords: "*", urlfeed.SparseField: urlfeed.Lockout,
		urlfeed.OccupiedWords: "Rented", urlfeed.VacantWords: "Vacant, Reserved, Pending Move-In", urlfeed.UnrentableWords: "Unavailable, Company Unit",
	}
	maps.Copy(m, settings)
	return m
}
