package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/partner"
)

// The fields that have two spellings.
var (
	unitIDField       = []string{"crm_unit_id", "external_unit_id"}
	tenantIDField     = []string{"pms_tenant_id", "external_tenant_id"}
	locationCodeField = []string{"external_location_code", "pms_location_code"}
)

func (o *object) text(spellings ...string) fact.Value[string] { return take(o, asLine, spellings...) }
func (o *object) date(name string) fact.Value[civil.Stamp]    { return take(o, asStamp, name) }

// required returns a field's text, which may not be blank.
func (o *object) required(message string, spellings ...string) string {
	before := len(o.problems)
	value := o.text(spellings...).Or("")
	o.need(value != "" || len(o.problems) > before, spellings[0], message)
	return value
}

// ulid returns one of our own ids, or "".
func (o *object) ulid(name string) string { return strings.ToUpper(o.text(name).Or("")) }

// flag reads one of the four flags, with or without its prefix.
func (o *object) flag(name string) fact.Value[bool] { return take(o, asBool, "pms_"+name, name) }

func (o *object) status() fact.Value[string] { return o.text("pms_status_raw", "status_raw") }

// money reads the balance and the paid-through date.
func (o *object) money(into *partner.Facts) {
	into.Balance, into.PaidThroughAt = take(o, asMoney, "balance_due"), o.date("paid_through_date")
}

// standing reads the facts that change during a tenancy: money, flags and raw status.
func (o *object) standing() (f partner.Facts) {
	o.money(&f)
	f.Lockout, f.LockExempt, f.Auction, f.Unrentable = o.flag("lockout"), o.flag("lock_exempt"), o.flag("auction"), o.flag("unrentable")
	f.Status = o.status()
	return f
}

func (o *object) place() partner.Place {
	place := partner.Place{ULID: o.ulid("location_id"), Field: "location_id"}
	if place.ULID == "" {
		place.Field = locationCodeField[0]
		if _, usual := o.fields[place.Field]; !usual {
			place.Field = locationCodeField[1]
		}
	}
	if place.Code = o.text(locationCodeField...).Or(""); place.ULID != "" && place.Code != "" {
		o.problem("location_id", "Send location_id or external_location_code, not both.")
	}
	return place
}

func (o *object) person() partner.Person {
	return partner.Person{FirstName: o.text("first_name"), LastName: o.text("last_name"), Phone: o.text("phone", "phone_number"), Email: o.text("email")}
}

// tenant reads the tenant's details, and the partner's id for them, which may be beside or inside those.
func (o *object) tenant() (fact.Value[string], partner.Person) {
	id, inner := o.text(tenantIDField...), o.child("tenant")
	if within := inner.text(tenantIDField...); !id.Mentioned() {
		id = within
	} else if within.Mentioned() && within != id {
		inner.problem(tenantIDField[0], "This disagrees with the id beside the tenant.")
	}
	return id, inner.person()
}

func asIs(raw json.RawMessage) (json.RawMessage, error) { return raw, nil }

func asBool(raw json.RawMessage) (bool, error) {
	if s := string(raw); s != "true" && s != "false" {
		return false, errors.New("this must be true or false")
	}
	return raw[0] == 't', nil
}

// asString keeps a string exactly as it was sent.
func asString(raw json.RawMessage) (s string, err error) {
	switch {
	case raw[0] != '"':
		return "", errors.New("this must be a string")
	case bytes.IndexByte(raw, '\\') < 0:
		s = string(raw[1 : len(raw)-1])
	default:
		err = json.Unmarshal(raw, &s)
	}
	// Decoding turns half of a surrogate pair into the replacement character.
	halved := strings.Contains(s, "\uFFFD") && bytes.Contains(bytes.ToLower(raw), []byte(`\ud`))
	if err != nil || halved || !utf8.Valid(raw) {
		return "", errors.New("this is not valid UTF-8 text")
	}
	return s, nil
}

func asLine(raw json.RawMessage) (string, error) { return asLineUpTo(text.MaxLength)(raw) }

func asLineUpTo(limit int) func(json.RawMessage) (string, error) {
	return func(raw json.RawMessage) (string, error) {
		s, err := asString(raw)
		if err != nil {
			return "", err
		}
		if n := utf8.RuneCountInString(s); n > limit {
			return "", fmt.Errorf("this is %d characters long, and the limit is %d", n, limit)
		}
		return text.Line(s, limit)
	}
}

func asStamp(raw json.RawMessage) (civil.Stamp, error) {
	s, err := asLine(raw)
	if err != nil {
		return civil.Stamp{}, err
	}
	return civil.ParseStamp(s)
}

// asMoney rounds to the cent, since senders add floats.
func asMoney(raw json.RawMessage) (money.Amount, error) {
	if raw[0] == '"' {
		s, err := asLine(raw)
		if err != nil {
			return money.Amount{}, err
		}
		return money.ParseRounded(s)
	}
	if len(raw) > text.MaxLength || !strings.ContainsAny(string(raw[:1]), "-0123456789") {
		return money.Amount{}, errors.New("this must be an amount of money, as a number or a numeric string")
	}
	return money.ParseRounded(string(raw))
}
