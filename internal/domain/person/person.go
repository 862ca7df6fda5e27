// Package person holds the one rule that says whether two descriptions are of the same person.
package person

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/domain"
)

// Verdict is the rule's answer.
type Verdict uint8

// The answers.
const (
	Different Verdict = iota
	Unsure
	Renamed // the same person, under a name that does not agree
	Same
)

// IsSame reports whether it is one person, under either name.
func (v Verdict) IsSame() bool { return v >= Renamed }

// Description is what is known of a unit's tenant. Any part may be blank.
type Description struct {
	domain.Person
	ID     string // give both sides one only if one source issued both
	MoveIn civil.Date
}

// Rule compares people at one location.
type Rule struct {
	Census *Census // nil if no phone or email is known to be shared
	// LooseIDs says that the ids come from a spreadsheet, whose rows can be numbered afresh.
	LooseIDs bool
}

// evidence is what one detail says.
type evidence uint8

const (
	unknown evidence = iota
	agrees
	differs
)

// Compare says whether a and b are one person.
func (r Rule) Compare(a, b Description) Verdict { return r.weigh(a, b, compare(a.MoveIn, b.MoveIn)) }

// CompareApart is Compare for two stays that are known not to be one, such as in two units.
func (r Rule) CompareApart(a, b Description) Verdict { return r.weigh(a, b, differs) }

// MayBeDuplicates reports whether two records are worth showing to someone who can merge them.
func (r Rule) MayBeDuplicates(x, y domain.Tenant) bool {
	a, b := Description{Person: x.Person}, Description{Person: y.Person}
	if x.Source == y.Source {
		a.ID, b.ID = x.ExternalID, y.ExternalID
	}
	if compare(a.ID, b.ID) == differs {
		r.LooseIDs = true // a source can enter one person twice
		return r.weigh(a, b, agrees) == Unsure
	}
	return r.CompareApart(a, b) == Same || r.Compare(a, b) == Renamed
}

func (r Rule) weigh(a, b Description, moveIn evidence) Verdict {
	name, reach := compareNames(a.FullName(), b.FullName()), r.compareContacts(a.Person, b.Person)
	all := func(e evidence) bool { return name == e && reach == e && moveIn == e }
	id := compare(a.ID, b.ID)
	switch {
	case id == agrees && all(differs), id == differs && all(agrees) && r.LooseIDs:
		return Unsure // the number was given to someone else, or they were given another
	case id == differs:
		return Different
	case id == agrees && name == differs:
		return Renamed
	case id == agrees, name != differs && (reach != differs || moveIn != differs):
		return Same
	case name == differs && reach == agrees && moveIn != differs:
		return Renamed
	case name == differs && moveIn == agrees:
		return Unsure
	}
	return Different
}

func compare[T comparable](a, b T) evidence {
	var blank T
	switch {
	case a == blank || b == blank:
		return unknown
	case a == b:
		return agrees
	}
	return differs
}

func compareNames(a, b string) evidence {
	switch {
	case a == "" || b == "":
		return unknown
	case NamesAgree(a, b):
		return agrees
	}
	return differs
}

// compareContacts lets either of a phone and an email vouch for the other, since people change one at a time.
func (r Rule) compareContacts(a, b domain.Person) evidence {
	a, b = r.Telling(a), r.Telling(b)
	phone, email := compare(a.Phone, b.Phone), compare(a.Email, b.Email)
	if phone == agrees || email == agrees {
		return agrees
	}
	return max(phone, email)
}

// Telling returns p without a phone or email that proves nothing: a stand-in, or one that many share.
func (r Rule) Telling(p domain.Person) domain.Person {
	p = WithoutStandIns(p)
	if r.Census.shared(p.Phone) {
		p.Phone = ""
	}
	if r.Census.shared(p.Email) {
		p.Email = ""
	}
	return p
}

// WithoutStandIns returns p as it may be stored.
func WithoutStandIns(p domain.Person) domain.Person {
	if contact.IsStandInPhone(p.Phone) {
		p.Phone = ""
	}
	if contact.IsStandInEmail(p.Email) {
		p.Email = ""
	}
	return p
}
