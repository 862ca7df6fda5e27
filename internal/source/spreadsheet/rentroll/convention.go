package rentroll

import (
	"cmp"
	"slices"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/source/spreadsheet/sheet"
)

var commaCountries = strings.Fields("AD AL AR AT BA BE BG BO BR BY CL CO CR CY CZ DE DK EC EE ES FI FR GR HR HU ID IS IT LT LU LV MC ME MK NL NO PL PT PY RO RS RU SE SI SK TR UA UY VE VN ZA")

// evidence is what a column's values show about which of two conventions it follows.
type evidence[T comparable] struct {
	votes     map[T]int // values that can be read only one way
	first     T
	ambiguous sheet.Cell // the first value that reads differently each way
}

func (e *evidence[T]) vote(convention T) {
	if e.votes == nil {
		e.votes, e.first = map[T]int{}, convention
	}
	e.votes[convention]++
}

// proven returns the convention with the most votes, or the zero T.
func (e *evidence[T]) proven() T {
	best := e.first
	for convention, n := range e.votes {
		if n > e.votes[best] {
			best = convention
		}
	}
	return best
}

// settleDateOrders gives each date column its order: the one that it proves, else the one
// that a person chose, else the other date column's, else the country's.
func (r *reader) settleDateOrders() {
	columns := slices.Concat(r.by[MoveIn], r.by[PaidThrough], r.by[MoveOut])
	found := make([]evidence[DateOrder], len(columns))
	var elsewhere DateOrder
	for i, c := range columns {
		found[i] = r.dateEvidence(c)
		elsewhere = cmp.Or(elsewhere, found[i].proven())
	}
	usual := DayFirst
	if civil.MonthFirst(r.Country) {
		usual = MonthFirst
	}
	for i, c := range columns {
		chosen, own := r.mapping.DateOrder, cmp.Or(found[i].proven(), orderInHeading(c.Heading))
		if chosen == YearFirst && r.allShort(c) {
			own = "" // 26-04-30 would pass for day first
		}
		c.order = cmp.Or(own, chosen, elsewhere, usual)
		example := found[i].ambiguous.Text
		switch {
		case own != "" && chosen != "" && own != chosen:
			r.note("Dates under %q were read %s, which the column itself shows, and not %s.", c.Heading, labelOf(DateOrders, own), labelOf(DateOrders, chosen))
		case example != "" && own == "":
			r.AsksDateOrder = true
			written, _ := r.splitDate(example)
			date, _ := written.in(c.order)
			r.note("Dates under %q were read %s, %s: %s is %s.", c.Heading, labelOf(DateOrders, c.order), r.because(chosen != "", elsewhere != ""), example, r.inWords(date))
		case own == DayFirst && r.allShort(c):
			r.AsksDateOrder = true
			r.note("Dates under %q were read as day, month and two-digit year. If the year comes first, say so.", c.Heading)
		}
	}
}

func (r *reader) dateEvidence(c *Column) (e evidence[DateOrder]) {
	for _, row := range r.units {
		cell := row.At(c.Index)
		written, ok := r.splitDate(cell.Text)
		if !ok || written.order != "" {
			continue
		}
		monthFirst, monthOK := written.in(MonthFirst)
		dayFirst, dayOK := written.in(DayFirst)
		switch {
		case monthOK && !dayOK:
			e.vote(MonthFirst)
		case dayOK && !monthOK:
			e.vote(DayFirst)
		case monthFirst != dayFirst:
			e.ambiguous = cmp.Or(e.ambiguous, cell)
		}
	}
	return e
}

// allShort reports whether every date in a column is three pairs of digits that also make a day year first.
func (r *reader) allShort(c *Column) bool {
	return !slices.ContainsFunc(r.units, func(row sheet.Row) bool {
		written, isDate := r.splitDate(row.At(c.Index).Text)
		_, yearFirst := written.in(YearFirst)
		return isDate && (written.order != "" || !yearFirst)
	})
}

// settleDecimalMarks does for amounts what settleDateOrders does for dates.
func (r *reader) settleDecimalMarks() {
	columns := slices.Concat(r.by[Balance], r.by[Credit])
	found := make([]evidence[money.DecimalMark], len(columns))
	var elsewhere money.DecimalMark
	for i, c := range columns {
		found[i] = r.markEvidence(c)
		elsewhere = cmp.Or(elsewhere, found[i].proven())
	}
	usual := money.Point
	if slices.Contains(commaCountries, r.Country) {
		usual = money.Comma
	}
	r.settleRentMark(cmp.Or(elsewhere, usual))
	for i, c := range columns {
		chosen, own := r.mapping.DecimalMark, found[i].proven()
		c.mark = cmp.Or(own, chosen, elsewhere, usual)
		if example := found[i].ambiguous; example.Text != "" && own == 0 {
			r.AsksDecimalMark = true
			if amount, _, ok := parseAmount(example, c.mark); ok {
				r.note("Amounts under %q were read with a decimal %s, %s: %s is %s.", c.Heading, markName(c.mark), r.because(chosen != 0, elsewhere != 0), example.Text, amount)
			}
		}
	}
}

func (r *reader) markEvidence(c *Column) (e evidence[money.DecimalMark]) {
	for _, row := range r.units {
		cell := row.At(c.Index)
		if cell.Kind != sheet.Text || !strings.ContainsAny(cell.Text, ".,") {
			continue
		}
		_, _, pointOK := parseAmount(cell, money.Point)
		_, _, commaOK := parseAmount(cell, money.Comma)
		switch {
		case oneGroup.MatchString(cell.Text):
			e.ambiguous = cmp.Or(e.ambiguous, cell)
		case pointOK && !commaOK:
			e.vote(money.Point)
		case commaOK && !pointOK:
			e.vote(money.Comma)
		}
	}
	return e
}

func (r *reader) because(chosen, elsewhere bool) string {
	switch {
	case chosen:
		return "as chosen"
	case elsewhere:
		return "like the others in the file"
	}
	return "as is usual in the location's country (" + r.Country + ")"
}
