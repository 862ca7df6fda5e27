package exporter

import (
	"cmp"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
)

type unit = domain.ListedUnit

type column struct {
	name    rentroll.Field
	width   int
	derived bool // Hasp works it out, so the template leaves it out
	cell    func(*unit) sheet.Cell
}

// columns is a contract: people script against these names. Only append.
var columns = []column{
	{rentroll.Unit, 10, false, func(u *unit) sheet.Cell { return plain(u.Name) }},
	{rentroll.Zone, 14, false, func(u *unit) sheet.Cell { return plain(u.ZoneName) }},
	{"state", 16, true, func(u *unit) sheet.Cell { return plain(string(u.Decision.Outcome.State())) }},
	{"reason", 19, true, func(u *unit) sheet.Cell { return plain(string(u.Decision.Outcome.Reason())) }},
	{rentroll.Occupied, 0, true, func(u *unit) sheet.Cell { return flag(u.Occupied) }},
	{rentroll.Tenant, 24, false, func(u *unit) sheet.Cell { return plain(holder(u).FullName()) }},
	{rentroll.Phone, 14, false, func(u *unit) sheet.Cell { return sheet.Cell{Text: holder(u).Phone, Kind: sheet.Phone} }},
	{rentroll.Email, 28, false, func(u *unit) sheet.Cell { return plain(holder(u).Email) }},
	{rentroll.MoveIn, 0, false, func(u *unit) sheet.Cell { return date(u.MoveIn) }},
	{rentroll.Balance, 0, false, func(u *unit) sheet.Cell { return sheet.Cell{Text: u.Balance.String(), Kind: sheet.Money} }},
	{rentroll.PaidThrough, 0, false, func(u *unit) sheet.Cell { return date(u.PaidThrough) }},
	{rentroll.Lockout, 0, false, func(u *unit) sheet.Cell { return flag(u.Lockout) }},
	{rentroll.LockExempt, 0, false, func(u *unit) sheet.Cell { return flag(u.LockExempt) }},
	{rentroll.Auction, 0, false, func(u *unit) sheet.Cell { return flag(u.Auction) }},
	{rentroll.Unrentable, 0, false, func(u *unit) sheet.Cell { return flag(u.Unrentable) }},
	{rentroll.LockSerial, 14, false, func(u *unit) sheet.Cell { return plain(u.LockSerial) }},
	{rentroll.TenantID, 28, true, func(u *unit) sheet.Cell { return plain(cmp.Or(holder(u).ExternalID, holder(u).ULID)) }},
	{"location", 20, true, func(u *unit) sheet.Cell { return plain(u.Place.Name) }},
	{rentroll.Rent, 0, false, rentCell},
	{rentroll.Period, 12, false, func(u *unit) sheet.Cell { return plain(string(u.Billing.Rent.Latest().Period)) }},
	{rentroll.Size, 10, false, func(u *unit) sheet.Cell { return plain(u.Size) }},
}

func headings(columns []column) []sheet.Heading {
	headings := make([]sheet.Heading, len(columns))
	for i, c := range columns {
		headings[i] = sheet.Heading{Name: string(c.name), Width: c.width}
	}
	return headings
}

// holder leaves out a tenant who is linked to a unit that they do not occupy, since a name would read back as a move-in.
func holder(u *unit) domain.Tenant {
	if !u.Occupied {
		return domain.Tenant{}
	}
	return u.Tenant
}

func rentCell(u *unit) sheet.Cell {
	if u.Billing.Rent.IsZero() {
		return sheet.Cell{}
	}
	return sheet.Cell{Text: u.Billing.Rent.Latest().Rent.String(), Kind: sheet.Money}
}

func plain(s string) sheet.Cell { return sheet.Cell{Text: s} }

func date(d civil.Date) sheet.Cell { return sheet.Cell{Text: d.String(), Kind: sheet.Date} }

func flag(set bool) sheet.Cell {
	if set {
		return plain("yes")
	}
	return plain("no")
}
