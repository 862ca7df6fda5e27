package rentroll

import (
	"fmt"
	"slices"
	"strconv"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

const maxSamples = 3

// Column is how one column of the file was understood.
type Column struct {
	Index   int    // from 0
	Heading string // "Column C" if it has none, and "Phone (2)" if it is the second of its name
	Key     string // its name in a Mapping
	Field   Field
	Chosen  bool // by the Mapping, and not by its heading
	Samples []string

	natural Field // what its heading suggests
	rank    int
	order   DateOrder
	mark    money.DecimalMark
}

// listColumns returns the columns that have a heading or a value, each as its own heading or the mapping suggests.
func (r *reader) listColumns() (columns []Column) {
	width := len(r.heading.Cells)
	for _, row := range r.body {
		width = max(width, len(row.Cells))
	}
	seen := map[string]int{}
	for i := range width {
		heading := clip(text.Tidy(r.heading.At(i).Text))
		c := Column{Index: i, Heading: heading, Field: Ignored, Samples: samples(r.body, i)}
		if heading == "" {
			if len(c.Samples) == 0 {
				continue
			}
			c.Heading = "Column " + sheet.ColumnName(i)
		}
		key := ColumnKey(c.Heading)
		if seen[key]++; seen[key] > 1 {
			c.Heading += " (" + strconv.Itoa(seen[key]) + ")"
		}
		c.Key = ColumnKey(c.Heading)
		if known, ok := recognise(heading); ok {
			c.Field, c.natural, c.rank = known.field, known.field, known.rank
		}
		if field, ok := r.mapping.Columns[c.Key]; ok {
			c.Field, c.Chosen = field, true
		}
		columns = append(columns, c)
	}
	return columns
}

func samples(rows []sheet.Row, column int) (values []string) {
	for _, row := range rows {
		if value := row.At(column).Text; value != "" && !slices.Contains(values, clip(value)) {
			if values = append(values, clip(value)); len(values) == maxSamples {
				break
			}
		}
	}
	return values
}

// mapColumns settles which columns hold each field.
func (r *reader) mapColumns() {
	r.Columns = r.listColumns()
	r.findCodes()
	r.by = map[Field][]*Column{}
	for i := range r.Columns {
		c := &r.Columns[i]
		r.by[c.Field] = append(r.by[c.Field], c)
	}
	for _, option := range Fields {
		if field := option.Value; field != Ignored && len(r.by[field]) > 1 {
			r.by[field] = r.settleRivals(field, r.by[field])
		}
	}
	r.adoptStateColumn()
	if !r.has(Unit) {
		r.Problems = append(r.Problems, Remark{Row: r.heading.Number, Mapping: true, Message: "No column was recognised as the unit name. Say which one it is."})
	}
}

// settleRivals keeps the columns that a person chose, or else the likeliest.
func (r *reader) settleRivals(field Field, rivals []*Column) (kept []*Column) {
	slices.SortStableFunc(rivals, func(a, b *Column) int {
		return slices.Compare([]int{count(b.Chosen), count(len(b.Samples) > 0), a.rank}, []int{count(a.Chosen), count(len(a.Samples) > 0), b.rank})
	})
	best := rivals[0]
	kept = []*Column{best}
	for _, c := range rivals[1:] {
		// A second "Phone" is someone else's, where "Home Phone" is the same person's.
		combines := field == Status || field == Phone && !slices.ContainsFunc(kept, func(k *Column) bool { return k.rank == c.rank })
		switch {
		case c.Chosen && field.repeats(), !c.Chosen && combines:
			kept = append(kept, c)
			continue
		case c.Chosen, r.tied(best, c):
			r.Problems = append(r.Problems, Remark{Row: r.heading.Number, Column: c.Heading, Mapping: true, Message: fmt.Sprintf(
				"Both %q and %q would be read as %s. Say which one to leave out.", best.Heading, c.Heading, lowerFirst(field.label()))})
			continue
		case len(c.Samples) > 0 && field != Unit:
			r.note("%q was read as %s, so %q was left out.", best.Heading, lowerFirst(field.label()), c.Heading)
		}
		c.Field = Ignored
	}
	return kept
}

// tied reports whether nothing speaks for either of two columns that disagree on something that decides access.
func (r *reader) tied(a, b *Column) bool {
	if a.Chosen || a.rank != b.rank || len(b.Samples) == 0 || a.Field == Phone || a.Field == Email || a.Field == Size ||
		(a.Field == Rent || a.Field == Period) && !r.mapping.StartRent {
		return false
	}
	return slices.ContainsFunc(r.body, func(row sheet.Row) bool { return row.At(a.Index) != row.At(b.Index) })
}

// adoptStateColumn reads "State" as the status when it holds status words. More often it is
// part of an address, or the decision in Hasp's own export, which has an occupied column.
func (r *reader) adoptStateColumn() {
	if r.has(Status) || r.has(Occupied) {
		return
	}
	for _, c := range r.by[Ignored] {
		known := func(word string) bool { return len(word) > 2 && r.meaningsOf(word) != nil }
		if !c.Chosen && stateHeading.MatchString(c.Key) && slices.ContainsFunc(c.Samples, known) && !r.Export {
			c.Field, c.natural, r.by[Status] = Status, Status, []*Column{c}
			return
		}
	}
}

// dropOwnCompany leaves out a "Company" that is the same on every row: it is the facility's
// own name, and would make a tenant of each vacant unit.
func (r *reader) dropOwnCompany() {
	if !r.has(Company) || len(r.units) < 2 {
		return
	}
	c := r.by[Company][0]
	if !c.Chosen && len(c.Samples) == 1 && !slices.ContainsFunc(r.units, func(row sheet.Row) bool { return row.At(c.Index).Text == "" }) {
		c.Field, r.by[Company] = Ignored, nil
		r.note("%q is the same on every row, so it was not read as a tenant's name.", c.Heading)
	}
}

// noteGaps says what the columns that were left out, or are missing, mean for the result.
func (r *reader) noteGaps() {
	var parts []string
	for _, c := range r.Columns {
		switch {
		case c.Field != Ignored || c.Chosen:
		case partOfBalance.MatchString(c.Key) && !r.has(Balance):
			parts = append(parts, strconv.Quote(c.Heading))
		case c.Key == "location" && r.Export && len(c.Samples) > 1:
			r.Problems = append(r.Problems, Remark{Column: c.Heading, Message: "This is an export of several locations. Export and import one location at a time."})
		case siteHeading.MatchString(c.Key) && len(samples(r.units, c.Index)) > 1:
			r.note("%q has more than one value, but every row is imported into this one location.", c.Heading)
		}
	}
	if len(parts) > 0 {
		r.note("No balance was read. If %s make it up, map each to the balance and they will be summed.", text.List(parts))
	}
	if !r.HasNames() && !r.has(Occupied) && !r.has(Vacant) && !r.has(Status) {
		r.note("No tenant's name was read, so new units are vacant and the others keep their tenants.")
	}
	if r.has(Balance) && !r.has(PaidThrough) {
		r.note("No paid-through date was read. A balance locks nobody out unless the unit has one.")
	}
	if r.has(Credit) && !r.has(Balance) {
		r.Problems = append(r.Problems, Remark{Column: r.by[Credit][0].Heading, Mapping: true, Message: "A credit needs a balance column to be taken off."})
	}
}

func (r *reader) has(field Field) bool { return len(r.by[field]) > 0 }
