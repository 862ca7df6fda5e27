package rentroll

import (
	"slices"
	"strings"
	"unicode"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// maxTitleRows is how far down the headings are looked for.
const maxTitleRows = 50

// layout is where a table's headings and units are.
type layout struct {
	table    *sheet.Table
	titles   []sheet.Row
	heading  sheet.Row   // has no number if the table has no headings
	written  []sheet.Row // the row or two that it is made of
	body     []sheet.Row
	score    int
	hasUnits bool // one of the headings names the unit
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// findHeadings takes the row, or pair of rows, that names the most fields.
func findHeadings(table *sheet.Table, mapping Mapping) layout {
	rows := table.Rows
	best := layout{table: table}
	try := func(heading sheet.Row, first, last int, winsTie bool) {
		if score, hasUnits := mapping.score(heading); score > best.score || score == best.score && winsTie && hasUnits {
			best = layout{table, rows[:first], heading, rows[first : last+1], rows[last+1:], score, hasUnits}
		}
	}
	top := rows[:min(len(rows), maxTitleRows)]
	for i, row := range top {
		try(row, i, i, false)
		if i > 0 && stacked(rows[i-1], row) {
			// A second row may name no more fields, and yet tell "Unit" from "Unit Sq Ft".
			continues := best.heading.Number == rows[i-1].Number && len(best.written) == 1 && (madeOfHeadingWords(row) || tellsApart(rows[i-1], row))
			if row.Filled() > 1 || continues || row.At(0).Text == "" {
				try(mapping.joined(rows[i-1], row), i-1, i, continues)
			}
		}
	}
	if best.hasUnits || best.score > 1 {
		return best
	}
	// Nothing is recognised, so the table starts where the rows reach their width.
	widest := slices.MaxFunc(top, func(a, b sheet.Row) int { return a.Filled() - b.Filled() }).Filled()
	start := slices.IndexFunc(top, func(row sheet.Row) bool { return row.Filled()*2 > widest })
	if wordy(rows[start]) {
		return layout{table: table, titles: rows[:start], heading: rows[start], body: rows[start+1:]}
	}
	return layout{table: table, titles: rows[:start], body: rows[start:]}
}

// score counts the different fields that a row names, and the unit twice.
func (m Mapping) score(row sheet.Row) (score int, hasUnits bool) {
	fields := map[Field]bool{}
	for _, cell := range row.Cells {
		if field, ok := m.fieldFor(cell.Text); ok {
			fields[field] = true
		}
	}
	return len(fields) + count(fields[Unit]), fields[Unit]
}

func (m Mapping) fieldFor(heading string) (Field, bool) {
	if heading == "" || len(heading) > text.MaxLength {
		return "", false
	}
	if field, ok := m.Columns[ColumnKey(heading)]; ok && field != Ignored {
		return field, true
	}
	known, ok := recognise(heading)
	return known.field, ok
}

// stacked reports whether two rows could be one set of headings, as with "Paid" above "Through".
func stacked(upper, lower sheet.Row) bool {
	return lower.Number == upper.Number+1 && upper.Filled() > 1 &&
		!slices.ContainsFunc(lower.Cells, func(c sheet.Cell) bool { return hasDigit(c.Text) })
}

func (m Mapping) joined(upper, lower sheet.Row) sheet.Row {
	row := sheet.Row{Number: lower.Number, Fields: max(upper.Fields, lower.Fields)}
	for i := range max(len(upper.Cells), len(lower.Cells)) {
		above, below := upper.At(i).Text, lower.At(i).Text
		if above == below { // one cell, merged across both rows
			below = ""
		}
		heading := strings.TrimSpace(above + " " + below)
		if _, ok := m.fieldFor(heading); !ok {
			if _, ok := m.fieldFor(below); ok {
				heading = below
			}
		}
		row.Cells = append(row.Cells, sheet.Cell{Text: heading})
	}
	return row
}

// headingWord matches the words that headings end in, and that neither names nor statuses do.
var headingWord = whole(`rents?|rate|deposits?|ft|feet|footage|sqft|area|size|type|date|number|name|code|id|expiration|expiry|start|end|from|to|in|out|` +
	`due|through|thru|balance|amount|charges?|fees?|status|phone|count|units|occupancy|percent|pct|average|avg|market|actual|description|category|groups?`)

// madeOfHeadingWords reports whether a row has no figures, and most of its cells end as headings do.
func madeOfHeadingWords(row sheet.Row) bool {
	found := 0
	for _, cell := range row.Cells {
		if hasDigit(cell.Text) {
			return false
		}
		words := text.Words(cell.Text)
		found += count(len(words) > 0 && headingWord.MatchString(words[len(words)-1]))
	}
	return found*2 >= row.Filled() && found >= min(2, row.Filled())
}

// tellsApart reports whether a row has a word under one of two equal headings, and none under the other.
func tellsApart(upper, lower sheet.Row) bool {
	qualified := map[string]bool{}
	for i, cell := range upper.Cells {
		has := lower.At(i).Text != ""
		if twin, seen := qualified[cell.Text]; seen && twin != has && cell.Text != "" {
			return lower.Filled()*2 <= upper.Filled()
		}
		qualified[cell.Text] = has
	}
	return false
}

// isHeadingRow reports whether a row repeats one that the headings are written on.
func (l layout) isHeadingRow(row sheet.Row) bool {
	return slices.ContainsFunc(l.written, func(written sheet.Row) bool { return slices.Equal(row.Cells, written.Cells) })
}

// wordy tells headings from values: few of its cells hold a digit, and not the first.
func wordy(row sheet.Row) bool {
	numeric := 0
	for _, cell := range row.Cells {
		numeric += count(hasDigit(cell.Text))
	}
	return numeric*3 < row.Filled() && !hasDigit(row.At(0).Text)
}

func hasDigit(s string) bool  { return strings.ContainsFunc(s, unicode.IsDigit) }
func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
