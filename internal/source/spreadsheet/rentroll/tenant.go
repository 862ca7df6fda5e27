package rentroll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	ditto        = whole(`["”〃^]+|''|ditto|same|(same )?(as|see) above`)
	nobody       = whole(`|na|none|null|nan|blank|0`)
	betweenItems = regexp.MustCompile(`[,;/|\n]| or `)
	namedAddress = regexp.MustCompile(`^(?i:mailto:)|^.*<|>$`)
)

// readTenancy works out whether the unit is occupied, and by whom.
func (r *reader) readTenancy(row sheet.Row, status rowStatus) (occupied fact.Value[bool], person Person) {
	person, nameColumn := r.name(row)
	person.ID = r.code(row, TenantID)
	stated := r.agree(row,
		r.answer(row, Occupied, MeansOccupied, MeansVacant),
		r.answer(row, Vacant, MeansVacant, MeansOccupied).not(),
		answer{false, status.first(MeansVacant, MeansNotMovedIn)})

	// A record that has an id and is said to be occupied is a tenant, whatever their name looks like.
	named := answer{person.Name() != "", nameColumn}
	if named.yes && (!stated.yes || person.ID == "") {
		named.yes = r.isPerson(row, nameColumn, person.Name(), status)
	}
	if c := status[MeansNotMovedIn]; c != nil && named.yes {
		r.warn(row, c, "The unit was read as vacant, so %s gets no access to it.", person.Name())
		named = answer{}
	}
	if !named.yes && (nobody.MatchString(text.Fold(person.Name())) || status[MeansUnrentable] != nil) {
		named, person.FirstName, person.LastName = answer{}, "", ""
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
	case hasNames, r.has(Occupied):
		occupied = fact.Set(false)
	case r.has(Vacant), status.first(MeansLockout, MeansExempt, MeansAuction) != nil:
		occupied = fact.Set(status[MeansUnrentable] == nil)
	}
	if !occupied.Or(true) {
		if said.column == nil {
			r.warnOfNamelessTenant(row, status)
		}
		return occupied, Person{}
	}
	person.Phone, person.Email = r.phone(row), r.email(row)
	return occupied, person
}

// name reads the tenant's name from whichever of the name columns the row fills.
func (r *reader) name(row sheet.Row) (Person, *Column) {
	var from *Column
	read := func(field Field) string {
		value := r.line(row, field)
		if isDash(value) {
			return ""
		}
		from = cmp.Or(from, r.by[field][0])
		return value
	}
	full, first, last := read(Tenant), read(FirstName), read(LastName)
	lacks := func(part string) bool { return !strings.Contains(text.Fold(full), text.Fold(part)) }
	switch {
	case full == "" && first+last == "":
		company := read(Company)
		return Person{LastName: company}, from
	case full == "":
		return Person{FirstName: first, LastName: last}, from
	case !r.has(FirstName) && lacks(last): // "Name" beside "Surname"
		return Person{FirstName: full, LastName: last}, from
	case !r.has(LastName) && lacks(first):
		return Person{FirstName: first, LastName: full}, from
	}
	// "Sample, Ada" stays whole, so that it is shown as it was typed.
	if at := strings.LastIndexByte(full, ' '); at > 0 && !strings.Contains(full, ",") {
		return Person{FirstName: full[:at], LastName: full[at+1:]}, from
	}
	return Person{LastName: full}, from
}

// isPerson tells a name from the words that offices put in its place, and adds their meaning to status.
func (r *reader) isPerson(row sheet.Row, c *Column, name string, status rowStatus) bool {
	key := text.Fold(name)
	switch meaning := builtInMeaning(key); {
	case ditto.MatchString(text.Key(name)):
		r.problem(row, c, "Write the tenant's name here, and not a reference to another row.")
	case meaning == MeansVacant || meaning == MeansNotMovedIn, key != "" && nobody.MatchString(key):
		return false
	case meaning == MeansUnrentable:
		r.warn(row, c, "This was read as an unrentable unit, and not as a tenant's name.")
		status[MeansUnrentable] = c
		return false
	case !hasLetter(name):
		r.problem(row, c, "This is not a name. If the column holds ids, map it to the tenant id.")
	case meaning != "" || strings.HasPrefix(key, "vacant"):
		r.warn(row, c, "This was read as a tenant's name, but it looks like a status.")
	}
	return true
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
			return contact.ParsePhone(bareDigits(typed), r.country)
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
	if isBlank(typed) {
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
