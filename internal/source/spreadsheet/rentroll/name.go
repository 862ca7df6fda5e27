package rentroll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	ditto  = whole(`["”〃^]+|''|ditto|same|(same )?(as|see) above`)
	nobody = whole(`|na|none|null|nan|blank|0|tb[acd]|unassigned|noname|noone`)
	// codeInName matches the id that some reports put after a name: "Ada Sample (t0000101)".
	codeInName = regexp.MustCompile(`^(.+?) ?[(\[](\pL{1,2}\d{5,})[)\]]$`)
	// aside matches what sets a remark off from the rest of a cell.
	aside = regexp.MustCompile(`[()\[\]*:!]+| [-–—/] |--`)
	// leadingStatus matches a word that begins no name, however the cell goes on.
	leadingStatus = regexp.MustCompile(`^(vacant|do not rent|unrentable|out of service|reserved for|moved out)\b`)

	// A cell is the facility's own use if it has one of the first words, and otherwise only the second.
	ownUse       = strings.Fields("model down admin office maintenance company manager managers mgr management employee staff facility owner owners supplies janitor electrical utility")
	besideOwnUse = strings.Fields("unit units use storage room shop closet space site leasing rental s the for our only")
)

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
	if parts := codeInName.FindStringSubmatch(full); parts != nil && !r.Export {
		return splitName(parts[1], parts[2]), from
	}
	return splitName(full, ""), from
}

// splitName leaves "Sample, Ada" whole, so that it is shown as it was typed.
func splitName(full, id string) Person {
	if at := strings.LastIndexByte(full, ' '); at > 0 && !strings.Contains(full, ",") {
		return Person{ID: id, FirstName: full[:at], LastName: full[at+1:]}
	}
	return Person{ID: id, LastName: full}
}

// sift tells a name from the words that offices put in its place or beside it, and adds their meaning to status.
// It returns the tenant without those words, and whether the cell says that the unit is let.
func (r *reader) sift(row sheet.Row, c *Column, p Person, status rowStatus) (_ Person, let bool) {
	name := p.Name()
	pieces := slices.DeleteFunc(aside.Split(name, -1), isDash)
	meaning := meaningAsName(name)
	if meaning == "" && len(pieces) > 1 && !slices.Contains([]Meaning{MeansOccupied, MeansLate}, meaningAsName(pieces[0])) {
		meaning = meaningAsName(pieces[0])
	}
	switch key := text.Fold(name); {
	case ditto.MatchString(text.Key(name)):
		r.problem(row, c, "Write the tenant's name here, and not a reference to another row.")
	case meaning == MeansVacant, meaning == MeansNotMovedIn, meaning == MeansIncoming, key != "" && nobody.MatchString(key):
		return Person{}, false
	case meaning == MeansUnrentable:
		r.warn(row, c, "This was read as an unrentable unit, and not as a tenant's name.")
		status[meaning] = c
		return Person{}, false
	case meaning != "":
		r.warn(row, c, "This was read as a status (%s), and not as a tenant's name.", lowerFirst(labelOf(Meanings, meaning)))
		status[meaning] = c
		if p.ID == name || meaningAsName(p.ID) != "" {
			p.ID = ""
		}
		return Person{ID: p.ID}, true
	case !hasLetter(name):
		r.problem(row, c, "This is not a name. If the column holds ids, map it to the tenant id.")
	case len(pieces) == 2 && strings.TrimSpace(pieces[1]) != "Lien": // which is also a given name
		if meaning := meaningAsName(pieces[1]); meaning == MeansAuction || meaning == MeansLockout {
			r.warn(row, c, "This was read as a name and a status (%s).", lowerFirst(labelOf(Meanings, meaning)))
			status[meaning] = c
			return splitName(strings.TrimSpace(pieces[0]), p.ID), true
		}
	}
	return p, true
}

// meaningAsName returns what a name cell says of the unit, or "" if it could be someone's name.
func meaningAsName(name string) Meaning {
	words := slices.Compact(text.Words(undated(name))) // a first and a last name may both be "vacant"
	if meaning := builtInMeaning(strings.Join(words, "")); meaning != "" {
		return meaning
	}
	if lead := leadingStatus.FindString(strings.Join(words, " ")); lead != "" {
		return builtInMeaning(text.Fold(strings.TrimSuffix(lead, " for")))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !hasLetter(word) || slices.Contains(besideOwnUse, word) })
	if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(ownUse, word) }) {
		return MeansUnrentable
	}
	return ""
}

// findCodes reads a column as the tenant's id if it is headed like a name, but holds codes beside another's names.
func (r *reader) findCodes() {
	var codes []*Column
	names := 0
	for i := range r.Columns {
		switch c := &r.Columns[i]; {
		case c.Field == Tenant && !c.Chosen && r.holdsCodes(c):
			codes = append(codes, c)
		case c.Field == Tenant, c.Field == FirstName, c.Field == LastName:
			names += count(len(c.Samples) > 0)
		}
	}
	for i := 0; i < len(codes) && names > 0; i++ {
		codes[i].Field, codes[i].natural, codes[i].rank = TenantID, TenantID, len(headings) // behind any column headed as an id
		r.note("%q holds codes, so it was read as the tenant's id and not their name.", codes[i].Heading)
	}
}

func (r *reader) holdsCodes(c *Column) bool {
	const enough = 200
	var values, codes int
	for i := 0; i < len(r.body) && values < enough; i++ {
		value := r.body[i].At(c.Index).Text
		if value == r.heading.At(c.Index).Text || isBlank(value) || meaningAsName(value) != "" {
			continue
		}
		values++
		codes += count(hasDigit(value) && !strings.Contains(value, " "))
	}
	return codes*2 > values
}
