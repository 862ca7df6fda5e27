package pms

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
)

// Read turns a vendor's value into a fact about the named unit. An absent value is not
// mentioned and a blank one is cleared. One that parse refuses is not mentioned, with a warning.
func Read[T any](l *Link, unit, what string, s Scalar, parse func(string) (T, error)) fact.Value[T] {
	switch {
	case !s.Present():
		return fact.Value[T]{}
	case s.Blank():
		return fact.Clear[T]()
	}
	value, err := parse(s.String())
	if err != nil {
		l.Warn("Unit %s: the %s could not be read, so it was left as it was.", unit, what)
		return fact.Value[T]{}
	}
	return fact.Set(value)
}

// Date reads a calendar date with ParseDate.
func (l *Link) Date(unit string, kind fact.Kind, s Scalar) fact.Value[civil.Date] {
	return Read(l, unit, kind.String(), s, ParseDate)
}

// ParseDate reads the YYYY-MM-DD that a value starts with. Any time and offset after
// it are ignored, since converting would move the day. A year before 1970 means no date.
func ParseDate(s string) (civil.Date, error) {
	date, err := civil.Parse(s[:min(len(s), len(time.DateOnly))])
	if year, _, _ := date.Parts(); err != nil || year < 1970 {
		return civil.Date{}, err
	}
	return date, nil
}

// ParseInstant reads an RFC 3339 time as the facility's date at that moment.
func (l *Link) ParseInstant(s string) (civil.Date, error) {
	at, err := time.Parse(time.RFC3339, s)
	if err != nil {
		return civil.Date{}, err
	}
	return ParseDate(at.In(l.Zone).Format(time.DateOnly))
}

// Balance reads an amount owed. A blank one is unknown, never zero.
func (l *Link) Balance(unit string, s Scalar, parse func(string) (money.Amount, error)) fact.Value[money.Amount] {
	if s.Blank() {
		return fact.Value[money.Amount]{}
	}
	return Read(l, unit, fact.Balance.String(), s, parse)
}

// ParseCents reads a whole number of cents.
func ParseCents(s string) (money.Amount, error) { return money.Parse(s + "e-2") }

// Flag reads a boolean. Anything else is not mentioned.
func Flag(s Scalar) fact.Value[bool] {
	if !s.True() && !s.False() {
		return fact.Value[bool]{}
	}
	return fact.Set(s.True())
}

// Status joins a vendor's labels, leaving out blank ones.
func Status(labels ...string) fact.Value[string] {
	return fact.Set(strings.Join(slices.DeleteFunc(labels, func(s string) bool { return s == "" }), ", "))
}

// If returns label when condition holds, for Status.
func If(condition bool, label string) string {
	if condition {
		return label
	}
	return ""
}

// WarnStatus reports a status word that says nothing sure about who has a unit.
func (l *Link) WarnStatus(word string) {
	l.Warn("The status %s is not known, so units that have it were left as they were.", strconv.Quote(word))
}

// Person is a tenant as a vendor spells them.
type Person struct {
	First, Last Scalar
	Whole       Scalar // "Pat Example" or "Example, Pat"; used when First and Last are blank
	Company     Scalar // used when there is no other name
	Email       Scalar
	Phones      []Scalar // best first
}

// Details returns what can be read of the named unit's tenant.
func (l *Link) Details(unit string, p Person) *fact.Details {
	switch {
	case !p.First.Blank() || !p.Last.Blank():
	case !p.Whole.Blank():
		p.First, p.Last = splitName(p.Whole.String())
	case !p.Company.Blank():
		p.First, p.Last = ScalarOf(""), p.Company
	}
	name := func(s string) (string, error) { return text.Line(s, text.MaxLength) }
	phone := func(s string) (string, error) { return contact.ParsePhone(s, l.Country) }
	var best Scalar
	for _, candidate := range p.Phones {
		if number, _ := phone(candidate.String()); number != "" {
			best = candidate
			break
		}
		best = best.Or(candidate)
	}
	return &fact.Details{
		FirstName: Read(l, unit, "tenant's name", p.First, name),
		LastName:  Read(l, unit, "tenant's name", p.Last, name),
		Phone:     Read(l, unit, "tenant's phone", best, phone),
		Email:     Read(l, unit, "tenant's email", p.Email, contact.ParseEmail),
	}
}

func splitName(whole string) (first, last Scalar) {
	if last, first, ok := strings.Cut(whole, ","); ok {
		return ScalarOf(first), ScalarOf(last)
	}
	at := strings.LastIndexByte(whole, ' ') + 1
	return ScalarOf(whole[:at]), ScalarOf(whole[at:])
}

// Index returns rows by id, leaving out those with none. The first of several wins.
func Index[T any](rows []T, id func(T) Scalar) map[string]T {
	index := make(map[string]T, len(rows))
	for _, row := range slices.Backward(rows) {
		if key := id(row); !key.Blank() {
			index[key.String()] = row
		}
	}
	return index
}

// SameID reports whether two spellings are of one id, whatever their case and any dashes or braces.
// It is for an id that a person typed, which a vendor may accept and then spell its own way.
func SameID(a, b string) bool {
	return strings.EqualFold(idPunctuation.Replace(a), idPunctuation.Replace(b))
}

var idPunctuation = strings.NewReplacer("-", "", "{", "", "}", "")
