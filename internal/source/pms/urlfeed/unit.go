package urlfeed

import (
	"context"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// Fetch makes the request and reads its reply as a roster.
func (m Mapping) Fetch(ctx context.Context, link *pms.Link, request outbound.Request) ([]pms.Unit, error) {
	rows, err := outbound.Fetch(ctx, link.Caller, request, m.rows)
	if err != nil {
		return nil, err
	}
	r := reader{Link: link, mapping: m, words: map[string]pms.Words{}}
	for _, key := range []string{OccupiedWords, VacantWords, lockoutWords, auctionWords, UnrentableWords, YesWords, NoWords} {
		r.words[key] = m.words(key)
	}
	if err := r.fillGaps(rows); err != nil {
		return nil, err
	}
	units := make([]pms.Unit, len(rows))
	for i, row := range rows {
		units[i] = r.unit(row)
	}
	return units, nil
}

type reader struct {
	*pms.Link
	mapping Mapping
	words   map[string]pms.Words
}

// fillGaps reads a field that some rows leave out as blank in those rows. One that
// every row leaves out may be misspelt or renamed, and so says nothing.
func (r reader) fillGaps(rows []row) error {
	anyRented := slices.ContainsFunc(rows, r.rented)
	for _, f := range columnFields {
		aboutUnit := f.Key == UnitID || f.Key == UnitName || f.Key == Status
		switch {
		case f.Key == r.mapping[SparseField] || slices.ContainsFunc(rows, func(row row) bool { return row[f.Key].Present() }):
			for _, row := range rows {
				row[f.Key] = row[f.Key].Or(pms.ScalarOf(""))
			}
		case r.mapping[f.Key] == "" || len(rows) == 0 || !aboutUnit && !anyRented:
		case f.Required:
			return outbound.Errorf(outbound.Unreadable, "No unit in the reply has the field %q.", r.mapping[f.Key])
		default:
			r.Warn("No unit in the reply has the field %q, so what it holds was left as it was.", r.mapping[f.Key])
		}
	}
	return nil
}

func (r reader) is(words string, row row) bool { return r.words[words].Has(row[Status].String()) }

func (r reader) rented(row row) bool {
	return r.is(OccupiedWords, row) || r.is(lockoutWords, row) ||
		r.is(auctionWords, row) && !r.is(VacantWords, row) && !row[TenantID].Blank()
}

func (r reader) unit(row row) pms.Unit {
	name, status := row[UnitName].String(), row[Status].String()
	unit := pms.Unit{ID: row[UnitID].String(), Name: name, TenantID: row[TenantID].String()}
	facts := &unit.Facts
	// A lockout field that holds words rather than yes or no is part of the status.
	gate := pms.If(r.words[NoWords].Has("*"), row[Lockout].String())
	facts.Status = pms.Status(status, row[LeaseStatus].String(), gate)
	rented := r.rented(row)
	if !rented && !r.is(VacantWords, row) && !r.is(UnrentableWords, row) && !r.is(auctionWords, row) {
		r.WarnStatus(status)
		return unit
	}
	facts.Occupied = fact.Set(rented)
	facts.Unrentable = r.flag(row, unrentable, UnrentableWords)
	facts.Auction = r.flag(row, auction, auctionWords)
	if !rented {
		return unit
	}
	facts.Lockout = r.flag(row, Lockout, lockoutWords)
	facts.LockExempt = r.flag(row, lockExempt, "")
	facts.MoveIn = pms.Read(r.Link, name, fact.MoveIn.String(), row[MoveIn], r.date)
	facts.PaidThrough = pms.Read(r.Link, name, fact.PaidThrough.String(), row[PaidThrough], r.date)
	facts.Balance = r.Balance(name, row[Balance], r.money)
	if row[LedgerID].Present() {
		facts.LedgerID = fact.Set(row[LedgerID].String())
	}
	if slices.ContainsFunc([]string{FirstName, LastName, WholeName, Phone, OtherPhone, Email}, func(key string) bool { return !row[key].Blank() }) {
		unit.Tenant = r.Details(name, pms.Person{
			First: row[FirstName], Last: row[LastName], Whole: row[WholeName],
			Email: row[Email], Phones: []pms.Scalar{row[Phone], row[OtherPhone]},
		})
	}
	return unit
}

// flag is set by its own field or by the unit's status, whichever are mapped.
func (r reader) flag(row row, field, statusWords string) fact.Value[bool] {
	value := row[field]
	switch {
	case r.is(statusWords, row) || r.words[YesWords].Has(value.String()):
		return fact.Set(true)
	case r.mapping[field] == "" && len(r.words[statusWords]) > 0:
		return fact.Set(false)
	case !value.Present():
	case value.Blank() || r.words[NoWords].Has(value.String()) || r.words[NoWords].Has("*"):
		return fact.Set(false)
	default:
		r.Warn("%q in the field %q is neither yes nor no, so the flag was left as it was.", value, r.mapping[field])
	}
	return fact.Value[bool]{}
}

var dateLayouts = map[string]string{"mdy": "1/2/2006", "dmy": "2/1/2006"}

func (r reader) date(s string) (civil.Date, error) {
	if r.mapping[DateFormat] == "instant" {
		return r.ParseInstant(s)
	}
	if layout := dateLayouts[r.mapping[DateFormat]]; layout != "" {
		day, _, _ := strings.Cut(s, " ")
		if t, err := time.Parse(layout, strings.NewReplacer("-", "/", ".", "/").Replace(day)); err == nil {
			s = t.Format(time.DateOnly)
		}
	}
	return pms.ParseDate(s)
}

func (r reader) money(s string) (money.Amount, error) {
	switch r.mapping[moneyFormat] {
	case "cents":
		return pms.ParseCents(s)
	case "comma":
		return money.ParseTyped(s, money.Comma)
	}
	if amount, err := money.ParseRounded(s); err == nil {
		return amount, nil
	}
	return money.ParseTyped(s, money.Point)
}
