package rentroll

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// maxTitleRows is how far down the headings are looked for.
const maxTitleRows = 50

// layout is where a table's headings and units are.
type layout struct {
	table    *sheet.Table
	titles   []sheet.Row
	heading  sheet.Row // has no number if the table has no headings
	body     []sheet.Row
	score    int
	hasUnits bool // one of the headings names the unit
}

// chooseLayout picks the sheet that holds the units, and names the sheets that might.
func chooseLayout(file sheet.File, mapping Mapping) (chosen layout, withUnits []string, err error) {
	var layouts []layout
	for i := range file.Tables {
		table := &file.Tables[i]
		if len(table.Rows) == 0 {
			err = cmp.Or(err, table.Err)
			continue
		}
		l := findHeadings(table, mapping)
		layouts = append(layouts, l)
		if l.hasUnits && table.Name != "" && wordy(l.heading) { // "Units, 120" is a summary
			withUnits = append(withUnits, table.Name)
		}
	}
	if len(layouts) == 0 {
		return layout{}, nil, cmp.Or(err, error(fault.New(fault.Invalid, "This file is empty.")))
	}
	rank := func(l layout) []int {
		named := mapping.Sheet != "" && text.Key(l.table.Name) == text.Key(mapping.Sheet)
		return []int{count(named), count(l.hasUnits && len(l.body) > 0), count(!l.table.Hidden), l.score}
	}
	chosen = slices.MaxFunc(layouts, func(a, b layout) int { return slices.Compare(rank(a), rank(b)) })
	return chosen, withUnits, chosen.table.Err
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
	try := func(heading sheet.Row, first, last int) {
		if score, hasUnits := mapping.score(heading); score > best.score {
			best = layout{table, rows[:first], heading, rows[last+1:], score, hasUnits}
		}
	}
	top := rows[:min(len(rows), maxTitleRows)]
	for i, row := range top {
		try(row, i, i)
		if i > 0 && stacked(rows[i-1], row) {
			try(mapping.joined(rows[i-1], row), i-1, i)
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
	return lower.Number == upper.Number+1 && upper.Filled() > 1 && lower.Filled() > 1 &&
		!slices.ContainsFunc(lower.Cells, func(c sheet.Cell) bool { return hasDigit(c.Text) })
}

func (m Mapping) joined(upper, lower sheet.Row) sheet.Row {
	row := sheet.Row{Number: lower.Number, Fields: max(upper.Fields, lower.Fields)}
	for i := range max(len(upper.Cells), len(lower.Cells)) {
		above, below := upper.At(i).Text, lower.At(i).Text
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
