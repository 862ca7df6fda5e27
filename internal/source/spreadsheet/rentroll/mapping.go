package rentroll

import (
	"fmt"
	"maps"
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
)

// Mapping is what a person has said about their files. Whatever it leaves out is
// worked out from the file, so the zero Mapping reads most files. It goes by
// headings and words, not positions, so it still holds when columns move.
type Mapping struct {
	Sheet       string             `json:"sheet,omitempty"`
	Columns     map[string]Field   `json:"columns,omitempty"`  // by Column.Key
	Statuses    map[string]Meaning `json:"statuses,omitempty"` // by the word, folded
	DateOrder   DateOrder          `json:"date_order,omitempty"`
	DecimalMark money.DecimalMark  `json:"decimal_mark,omitempty"`
	StartRent   bool               `json:"start_rent,omitempty"` // the file's rents are to be charged
}

// Lasting returns what holds for a location's later files too. Next week's sheet is another one.
func (m Mapping) Lasting() Mapping {
	m.Sheet, m.StartRent = "", false
	return m
}

// SetColumn says what the column with this heading holds.
func (m *Mapping) SetColumn(heading string, field Field) {
	m.Columns = with(m.Columns, ColumnKey(heading), field)
}

// Choose makes the columns, as they were last read, hold the wanted fields. Where a field is
// affected it settles all of its columns, so that no other is then promoted or displaced.
func (m *Mapping) Choose(columns []Column, wanted func(Column) Field) {
	affected := map[Field]bool{}
	for _, c := range columns {
		if field := wanted(c); field != c.Field {
			affected[field], affected[c.Field] = true, true
		}
	}
	delete(affected, Ignored)
	for _, c := range columns {
		if field := wanted(c); field != c.Field || affected[field] || affected[c.natural] {
			m.SetColumn(c.Heading, field)
		}
	}
}

// SetStatus says what a status word means.
func (m *Mapping) SetStatus(word string, meaning Meaning) {
	m.Statuses = with(m.Statuses, wordKey(word), meaning)
}

// with copies, so that a Mapping can be passed by value and corrected without touching the original.
func with[V any](old map[string]V, key string, value V) map[string]V {
	copied := map[string]V{}
	maps.Copy(copied, old)
	copied[key] = value
	return copied
}

// ColumnKey is the form in which two spellings of one heading are equal.
func ColumnKey(heading string) string { return wordKey(strings.ReplaceAll(heading, "#", " number ")) }

// wordKey ignores case, accents, spacing and punctuation, unless punctuation is all there is.
func wordKey(s string) string {
	if folded := text.Fold(s); folded != "" {
		return folded
	}
	return text.Tidy(s)
}

// DateOrder says how to read 03/04/26. The zero DateOrder leaves it to the file and the country.
type DateOrder string

// The orders.
const (
	MonthFirst DateOrder = "mdy"
	DayFirst   DateOrder = "dmy"
	YearFirst  DateOrder = "ymd"
)

// DateOrders lists the orders.
var DateOrders = []Option[DateOrder]{
	{MonthFirst, "month first"},
	{DayFirst, "day first"},
	{YearFirst, "year first"},
}

// ParseDateOrder reads mdy, dmy or ymd, or the same in words, such as day-first.
func ParseDateOrder(typed string) (DateOrder, error) {
	for _, o := range DateOrders {
		if key := text.Fold(typed); key == text.Fold(o.Label) || key+"first" == text.Fold(o.Label) {
			return o.Value, nil
		}
	}
	return parseOption(DateOrders, typed, "date order")
}

// ParseDecimalMark reads point or comma, or the mark itself.
func ParseDecimalMark(typed string) (money.DecimalMark, error) {
	switch text.Key(typed) {
	case ".", "point", "dot", "period":
		return money.Point, nil
	case ",", "comma":
		return money.Comma, nil
	}
	return 0, fmt.Errorf("%q is not a decimal mark: use point or comma", typed)
}
