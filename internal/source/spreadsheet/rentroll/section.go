package rentroll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// These match a cell's lower-case words, joined by single spaces.
var (
	summaryTitle    = regexp.MustCompile(`\b(summary|recap|statistics|breakdown)\b|^totals? by `)
	incomingSection = whole(`(future|incoming|upcoming|pending) (residents?|tenants?|customers?|leases|move ins)( .*)?`)
	formerSection   = whole(`(former|past|previous|moved out) (residents?|tenants?|customers?)|applicants|reservations|wait(ing)? ?list`)
	plainLabel      = whole(`.* (residents|tenants|customers|applicants)|(\S+ ){6,}\S+`)
	sizeOfUnit      = whole(`\d+ ?x ?\d+( .*)?`)
)

// outline follows a report down the page: its section labels, and the summary tables under its units.
type outline struct {
	*reader
	shapes  map[string]bool // of the unit names so far
	section Meaning         // what the last label says of the people under it
	// Since the last unit, there has been a total, or the start of another table.
	totalled, otherTable bool
}

// inSummary reports whether a row belongs to a table of figures about the units above it.
func (o *outline) inSummary(row sheet.Row) bool {
	name := o.cell(row, Unit).Text
	if len(o.shapes) == 0 || o.saysOccupancy(row) || hasDigit(name) && o.shapes[shapeOf(name)] || o.headsUnits(row) {
		return false
	}
	numbered := hasDigit(name) && !sizeOfUnit.MatchString(spaced(name))
	tenant := o.cell(row, Tenant).Text + o.cell(row, LastName).Text
	named := hasLetter(tenant) && !hasDigit(tenant)
	switch {
	case numbered && (named || o.meaningsOf(o.cell(row, Status).Text) != nil):
		return false
	case summaryTitle.MatchString(spaced(cmp.Or(name, firstValue(row)))), name != "" && row.Filled() > 1 && madeOfHeadingWords(row):
		o.otherTable = true
	}
	return o.otherTable || o.totalled && name != "" && row.Filled() > 1 && !numbered && !named && !o.shapes[shapeOf(name)]
}

// isLabel reports whether a row has a phrase that is no unit's name, and nothing else that is read.
func (r *reader) isLabel(row sheet.Row) bool {
	return plainLabel.MatchString(spaced(r.cell(row, Unit).Text)) &&
		!slices.ContainsFunc(r.Columns, func(c Column) bool { return c.Field != Ignored && c.Field != Unit && row.At(c.Index).Text != "" })
}

// headsUnits reports whether a row is the headings of a list of units, the first one's or not.
func (o *outline) headsUnits(row sheet.Row) bool {
	if hasDigit(o.cell(row, Unit).Text) {
		return false
	}
	names := func(fields ...Field) bool {
		return slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool {
			field, ok := o.mapping.fieldFor(c.Text)
			return ok && slices.Contains(fields, field)
		})
	}
	return o.isHeadingRow(row) || names(Unit) && names(Tenant, LastName, PaidThrough, MoveIn)
}

// passed notes a row that is not a unit.
func (o *outline) passed(row sheet.Row, reason string) {
	o.totalled = o.totalled || reason == aTotal
	if reason == repeatedHeadings {
		o.totalled, o.otherTable = false, false
	}
	if row.Filled() > 1 && reason != sectionTitle {
		return
	}
	switch label := spaced(cmp.Or(o.cell(row, Unit).Text, firstValue(row))); {
	case incomingSection.MatchString(label):
		o.section = MeansIncoming
	case formerSection.MatchString(label):
		o.section = MeansNotMovedIn
	case reason == sectionTitle, section.MatchString(label), plainLabel.MatchString(label):
		o.section = ""
	}
}

// found notes a row that is a unit.
func (o *outline) found(row sheet.Row) {
	o.shapes[shapeOf(o.cell(row, Unit).Text)] = true
	o.totalled, o.otherTable = false, false
	if o.section != "" {
		o.sections[row.Number] = o.section
	}
}

// shapeOf is the same for names that are numbered alike: A-101 and B-204 are both a-999.
func shapeOf(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '9'
		case unicode.IsLetter(r):
			return 'a'
		}
		return r
	}, name)
}

func spaced(s string) string { return strings.Join(text.Words(s), " ") }

func firstValue(row sheet.Row) string {
	return row.At(slices.IndexFunc(row.Cells, func(c sheet.Cell) bool { return c.Text != "" })).Text
}
