package rentroll

import (
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// These match a cell's lower-case words, joined by single spaces.
var (
	totalWord   = whole(`((grand|sub|report|page) ?)?(totals?|totaux|totale[sn]?|summe|gesamt(summe)?|totaal)|sum|summary|count|average|avg`)
	totalPhrase = whole(`((grand|sub|report|page) ?)?totals? .*|.* (sub ?)?totals?|(sum|count|number|average) of .*|\d+ (units|spaces|rows|records|tenants)( .*)?`)
	footer      = whole(`(page|seite|pagina) \d+( .*)?|(report |date )?(printed|generated|exported|created|prepared|run|updated)( .*)?|end of .*|continued( .*)?|confidential( .*)?|(notes?|source|legend|copyright)( .*)?`)
	summaryLine = whole(`(units )?(occupied|vacant|rented|available|occupancy|unrentable|delinquent|reserved)( units| rate)?`)
	section     = whole(`(building|bldg|floor|level|section|zone|wing|phase|block|aisle) .*|.* (floor|building|units)|\d+ ?x ?\d+ .*`)
	formHint    = whole(`(?i)[(\[]\D*[)\]]|[^\pL\d]*|text|string|number|no\.?|id|name|date|usd|eur|gbp|yes/no|y/n|[dmy]+[-/.][dmy]+[-/.][dmy]+`)
	rule        = regexp.MustCompile("^[-=_*~`#. ]{3,}(csv|tsv|text)?$")
)

// Reasons to skip a row that also say where in a report it is.
const (
	aTotal           = "A total."
	repeatedHeadings = "A repeat of the headings."
	sectionTitle     = "A section title or a note, with nothing beside it."
)

// findUnits sets aside the rows that are not units, and says why.
func (r *reader) findUnits() {
	titles := map[string]bool{}
	for _, row := range r.titles {
		r.skip(row, "Above the headings.")
		titles[rowText(row)] = true
	}
	numbered := r.namesAreNumbered()
	previous, page := r.heading.Number, outline{reader: r, shapes: map[string]bool{}}
	for _, row := range r.body {
		if previous > 0 && row.Number > previous+1 {
			r.Skipped = append(r.Skipped, blankRows(previous+1, row.Number-1))
		}
		previous = row.Number
		if page.inSummary(row) {
			r.skip(row, "Part of a summary under the units.")
			page.passed(row, "")
		} else if reason := r.notAUnit(row, numbered); reason != "" {
			r.skip(row, reason)
			page.passed(row, reason)
		} else if len(titles) > 0 && row.Filled() < 5 && titles[rowText(row)] {
			r.skip(row, "A repeat of the title.")
		} else {
			r.units = append(r.units, row)
			page.found(row)
		}
	}
	if len(r.units) == 0 {
		r.Problems = append(r.Problems, Remark{Message: "The file has headings but lists no units."})
	}
	for i := range r.Columns {
		r.Columns[i].Samples = samples(r.units, r.Columns[i].Index)
	}
}

func blankRows(first, last int) Remark {
	if first == last {
		return Remark{Row: first, Message: "Blank."}
	}
	return Remark{Row: first, Message: "Blank, to row " + text.Number(last) + "."}
}

// notAUnit gives the reason to skip a row, or "".
func (r *reader) notAUnit(row sheet.Row, numbered bool) string {
	name := r.cell(row, Unit).Text
	words := spaced(name)
	tenant := r.cell(row, Tenant).Text + r.cell(row, LastName).Text
	switch {
	case r.isHeadingRow(row):
		return repeatedHeadings
	case name == "":
		return r.whyNameless(row, tenant)
	case r.repeatsHeadings(row):
		return repeatedHeadings
	case r.saysOccupancy(row):
		// Only a unit's row says so, whatever the unit is called.
		return ""
	case rule.MatchString(name):
		return "A dividing line."
	case words == "" || isBlank(name) || words == "nan":
		return r.whyNameless(row, tenant)
	case !slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool { return !formHint.MatchString(c.Text) }):
		return "It describes the columns."
	case totalWord.MatchString(words), totalWord.MatchString(text.Key(strings.TrimSuffix(tenant, ":"))) && !hasLetter(name):
		return aTotal
	case row.Filled() < 4 && (footer.MatchString(words) || strings.HasSuffix(name, ":")):
		return "A page footer or a note."
	case hasLetter(tenant) && !hasDigit(tenant):
		return ""
	case totalPhrase.MatchString(words), summaryLine.MatchString(words):
		return aTotal
	case footer.MatchString(words):
		return "A page footer or a note."
	case r.isLabel(row), row.Filled() == 1 && (section.MatchString(words) || len(strings.Fields(name)) > 3 || strings.Contains(name, ": ") || numbered && !hasDigit(name)):
		return sectionTitle
	}
	return ""
}

func (r *reader) whyNameless(row sheet.Row, tenant string) string {
	isTotal := func(c sheet.Cell) bool {
		words := spaced(c.Text)
		return totalWord.MatchString(words) || totalPhrase.MatchString(words)
	}
	switch {
	case slices.ContainsFunc(row.Cells, isTotal):
		return aTotal
	case !hasLetter(tenant):
		return "No unit name."
	case r.cell(row, Balance).Text != "" || r.cell(row, PaidThrough).Text != "":
		r.warn(row, r.by[Unit][0], "%s has an account here but no unit name, so the row was skipped.", clip(tenant))
		return "No unit name."
	}
	return "An extra contact, with no unit name."
}

func (r *reader) saysOccupancy(row sheet.Row) bool {
	word := r.cell(row, Occupied).Text
	_, isFlag := parseFlag(word)
	return isFlag && hasLetter(word)
}

func (r *reader) repeatsHeadings(row sheet.Row) bool {
	unit := r.by[Unit][0].Index
	if name := row.At(unit).Text; hasDigit(name) && !strings.EqualFold(name, r.heading.At(unit).Text) {
		return false
	}
	same := 0
	for i, cell := range row.Cells {
		same += count(cell.Text != "" && ColumnKey(cell.Text) == ColumnKey(r.heading.At(i).Text))
	}
	if same*2 > row.Filled() {
		return true
	}
	// A second table whose columns differ cannot be read under the first one's headings.
	if _, isHeading := r.mapping.fieldFor(row.At(unit).Text); !isHeading {
		return false
	}
	if score, hasUnits := r.mapping.score(row); hasUnits && score > 2 && !r.saysOccupancy(row) {
		r.problem(row, r.by[Unit][0], "These headings differ from those in row %d. Import each table as a file of its own.", r.heading.Number)
		return true
	}
	return false
}

// namesAreNumbered reports whether nearly every unit's name has a digit, so that a lone word is not one.
func (r *reader) namesAreNumbered() bool {
	var names, numbered int
	for _, row := range r.body {
		if name := r.cell(row, Unit).Text; name != "" && row.Filled() > 1 {
			names++
			numbered += count(hasDigit(name))
		}
	}
	return numbered*4 > names*3
}

func (r *reader) skip(row sheet.Row, reason string) {
	r.Skipped = append(r.Skipped, Remark{Row: row.Number, Value: clip(rowText(row)), Message: reason})
}

func rowText(row sheet.Row) string {
	var values []string
	for _, cell := range row.Cells {
		if cell.Text != "" {
			values = append(values, text.Tidy(cell.Text))
		}
	}
	return strings.Join(values, ", ")
}
