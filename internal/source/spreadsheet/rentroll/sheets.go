package rentroll

import (
	"cmp"
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// choice is the sheet that is read, and those that could have been.
type choice struct {
	layout
	withUnits []string
	rivals    []string // as likely as the one that is read, which nobody picked
}

// chooseLayout picks the sheet that holds the units.
func chooseLayout(file sheet.File, mapping Mapping) (c choice, err error) {
	var layouts []layout
	for i := range file.Tables {
		if table := &file.Tables[i]; len(table.Rows) == 0 {
			err = cmp.Or(err, table.Err)
		} else {
			layouts = append(layouts, findHeadings(table, mapping))
		}
	}
	if len(layouts) == 0 {
		return c, cmp.Or(err, error(fault.New(fault.Invalid, "This file is empty.")))
	}
	picked := func(l layout) bool { return mapping.Sheet != "" && text.Key(l.table.Name) == text.Key(mapping.Sheet) }
	rank := func(l layout) []int {
		return []int{count(picked(l)), count(l.hasUnits && len(l.body) > 0), count(!l.table.Hidden), l.score}
	}
	c.layout = slices.MaxFunc(layouts, func(a, b layout) int { return slices.Compare(rank(a), rank(b)) })
	for _, l := range layouts {
		if !l.hasUnits || l.table.Name == "" || !wordy(l.heading) { // "Units, 120" is a summary
			continue
		}
		c.withUnits = append(c.withUnits, l.table.Name)
		if l.table != c.table && !picked(c.layout) && !l.table.Hidden && len(l.body) > 0 && l.score*2 > c.score {
			c.rivals = append(c.rivals, l.table.Name)
		}
	}
	return c, c.table.Err
}

// IsExport reports whether a file is one that Hasp wrote.
func IsExport(file sheet.File) bool {
	c, err := chooseLayout(file, Mapping{})
	return err == nil && c.isExport()
}

// isExport knows Hasp's own export by its two decision columns, beside one that no address list has.
func (l layout) isExport() bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(l.heading.Cells, func(c sheet.Cell) bool { return slices.Contains(keys, ColumnKey(c.Text)) })
	}
	return has("state") && has("reason") && has("occupied", "lockexempt", "location")
}

func (r *reader) noteSource(file sheet.File, rivals []string) {
	if file.EncodingAssumed {
		r.note("The file is not Unicode, so it was read as Windows-1252. Check the accents in names.")
	}
	if others := slices.DeleteFunc(slices.Clone(r.Sheets), func(name string) bool { return name == r.Sheet }); len(others) > 0 {
		r.note("Only the sheet %q was read. Units are also listed in %s.", r.Sheet, text.List(others))
	}
	if r.AsksSheet = len(rivals) > 0; r.AsksSheet {
		names := text.List(append([]string{r.Sheet}, rivals...))
		r.Problems = append(r.Problems, Remark{Mapping: true, Message: "The sheets " + names + " each list units. Say which one to import."})
	}
}
