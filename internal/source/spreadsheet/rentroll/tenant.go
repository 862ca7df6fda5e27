package rentroll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	betweenItems = regexp.MustCompile(`[,;/|\n]| or `)
	namedAddress = regexp.MustCompile(`^(?i:mailto:)|^.*<|>$`)
)

// standing is how a row's tenant stands to the unit. Of two rows for one unit, the higher may speak for it.
type standing uint8

const (
	absent   standing = iota // they have left, or have only reserved it
	noTenant                 // the row says that it is vacant
	incoming
	sitting
)

// readTenancy works out whether the unit is occupied, and by whom.
func (r *reader) readTenancy(row sheet.Row, status rowStatus, moveIn civil.Date) (occupied fact.Value[bool], person Person, _ standing) {
	person, nameColumn := r.name(row)
	person.ID = cmp.Or(r.code(row, TenantID), person.ID)
	stated := r.agree(row,
		r.answer(row, Occupied, MeansOccupied, MeansVacant),
		r.answer(row, Vacant, MeansVacant, MeansOccupied).not(),
		answer{false, status.first(MeansVacant, MeansNotMovedIn)})

	// A record that has an id and is said to be occupied is a tenant, whatever their name looks like.
	name := person.Name()
	named := answer{name != "", nameColumn}
	if named.yes && (!stated.yes || person.ID == "") {
		person, named.yes = r.sift(row, nameColumn, person, status)
	}
	if named.yes {
		if c, why := r.whyAbsent(row, status, stated, moveIn); c != nil {
			r.warn(row, c, "%s, so the unit was read as vacant and %s gets no access to it.", why, name)
			return fact.Set(false), Person{}, absent
		}
	} else if nobody.MatchString(text.Fold(name)) || status[MeansUnrentable] != nil {
		named = answer{}
	}
	hasNames := r.HasNames()
	rented := answer{true, status.first(MeansOccupied, MeansLate)}
	if hasNames && named.column == nil && stated.column == nil {
		rented = answer{} // "Current" is often left behind when a name is deleted
	}
	said := r.agree(row, named, stated, rented)

	switch {
	case said.column != nil:
		occupied = fact.Set(said.yes)
	case hasNames, r.has(Occupied), status[MeansIncoming] != nil:
		occupied = fact.Set(false)
	case r.has(Vacant), status.first(MeansLockout, MeansExempt, MeansAuction) != nil:
		occupied = fact.Set(status[MeansUnrentable] == nil)
	}
	if !occupied.Or(true) {
		if said.column == nil {
			r.warnOfNamelessTenant(row, status)
		}
		if status[MeansNotMovedIn] != nil {
			return occupied, Person{}, absent
		}
		return occupied, Person{}, noTenant
	}
	person.Phone, person.Email = r.phone(row), r.email(row)
	if moveIn.After(r.Today) || r.sections[row.Number] == MeansIncoming {
		return occupied, person, incoming
	}
	return occupied, person, sitting
}

// whyAbsent returns the column which shows that a row's tenant does not have the unit, and what it shows.
func (r *reader) whyAbsent(row sheet.Row, status rowStatus, stated answer, moveIn civil.Date) (*Column, string) {
	section := r.sections[row.Number]
	present := stated.yes || status.first(MeansOccupied, MeansLate, MeansLockout, MeansExempt, MeansAuction) != nil
	switch {
	case status[MeansNotMovedIn] != nil && !stated.yes:
		return status[MeansNotMovedIn], "This is not a present tenant"
	case r.hasMovedOut(row, moveIn) && !present:
		return r.by[MoveOut][0], "They have moved out"
	case present:
	case status[MeansIncoming] != nil && !moveIn.IsZero() && !moveIn.Before(r.Today):
	case status[MeansIncoming] != nil:
		return status[MeansIncoming], "No coming move-in date is given"
	case section == MeansIncoming && moveIn.IsZero():
		return r.by[Unit][0], "This is listed among future tenants with no move-in date"
	case section == MeansNotMovedIn:
		return r.by[Unit][0], "This is not listed among the present tenants"
	}
	return nil, ""
}

// hasMovedOut leaves a tenant their last day. A date from before they came is the last tenant's.
func (r *reader) hasMovedOut(row sheet.Row, moveIn civil.Date) bool {
	if !r.has(MoveOut) {
		return false
	}
	if yes, ok := parseFlag(r.cell(row, MoveOut).Text); ok {
		return yes
	}
	day := r.date(row, r.by[MoveOut][0])
	return !day.IsZero() && day.Before(r.Today) && (moveIn.IsZero() || day.After(moveIn))
}

func (r *reader) warnOfNamelessTenant(row sheet.Row, status rowStatus) {
	c := status.first(MeansOccupied, MeansLate, MeansLockout, MeansExempt, MeansAuction)
	for _, field := range []Field{Phone, Email, PaidThrough, MoveIn} {
		if c == nil && !isBlank(r.cell(row, field).Text) {
			c = r.by[field][0]
		}
	}
	if c != nil {
		r.warn(row, c, "The row names no tenant, so the unit was read as vacant.")
	}
}

// phone returns the first phone that can be read.
func (r *reader) phone(row sheet.Row) string {
	for _, c := range r.by[Phone] {
		phone := r.firstReadable(row, c, "a phone number", func(typed string) (string, error) {
			if scientific.MatchString(typed) {
				typed = "?" // its last digits are gone, and what is left could pass for a number
			}
			return contact.ParsePhone(bareDigits(typed), r.Country)
		})
		if phone != "" {
			return phone
		}
	}
	return ""
}

func (r *reader) email(row sheet.Row) string {
	if !r.has(Email) {
		return ""
	}
	return r.firstReadable(row, r.by[Email][0], "an email address", func(typed string) (string, error) {
		return contact.ParseEmail(namedAddress.ReplaceAllString(strings.TrimSpace(typed), ""))
	})
}

// firstReadable parses a cell, or failing that the first item of the list in it that can be parsed.
func (r *reader) firstReadable(row sheet.Row, c *Column, what string, parse func(string) (string, error)) string {
	typed := row.At(c.Index).Text
	if isBlank(typed) || contact.IsStandInEmail(typed) || !hasLetter(typed) && contact.IsStandInPhone(bareDigits(typed)) {
		return ""
	}
	if len(typed) <= text.MaxLength {
		if value, err := parse(typed); err == nil {
			return value
		}
		for _, item := range slices.DeleteFunc(betweenItems.Split(typed, -1), isDash) {
			if value, err := parse(item); err == nil {
				r.warn(row, c, "Only %s was kept.", value)
				return value
			}
		}
	}
	r.warn(row, c, "This could not be read as %s, and was left out.", what)
	return ""
}
