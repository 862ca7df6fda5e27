package rentroll

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// statusPrefix marks a status word, which then need not be in the file.
const statusPrefix = "status:"

// Correct applies corrections typed as HEADING=FIELD, FIELD=HEADING+HEADING or WORD=MEANING.
// It refuses one that fits nothing in the file, since a misspelt heading would otherwise do nothing.
func (m *Mapping) Correct(file sheet.File, corrections []string) error {
	var pairs []string
	for _, typed := range corrections {
		if strings.Count(typed, "=") > 1 {
			pairs = append(pairs, strings.Split(typed, ",")...)
		} else {
			pairs = append(pairs, typed)
		}
	}
	chosen, err := chooseLayout(file, *m)
	if err != nil {
		return err
	}
	l := chosen.layout
	columns := (&reader{layout: l}).listColumns()
	for _, pair := range pairs {
		if err := m.correct(l, columns, pair); err != nil {
			return fmt.Errorf("%q: %w", pair, err)
		}
	}
	return nil
}

func (m *Mapping) correct(l layout, columns []Column, pair string) error {
	left, right, ok := strings.Cut(pair, "=")
	if !ok {
		return fmt.Errorf("write a heading and a field, as in %q", "Owes=balance_due")
	}
	missing := func(heading string) bool {
		return !slices.ContainsFunc(columns, func(c Column) bool { return c.Key == ColumnKey(heading) })
	}
	summed := []string{right}
	if missing(right) {
		summed = strings.Split(right, "+")
	}
	field, fieldErr := ParseField(right)
	reversed, reversedErr := parseOption(Fields, left, "field")
	word, prefixed := strings.CutPrefix(left, statusPrefix)
	switch {
	case !missing(left) && fieldErr == nil && (right == string(field) || reversedErr != nil || missing(right)):
		m.SetColumn(left, field)
	case reversedErr == nil && !slices.ContainsFunc(summed, missing):
		for _, heading := range summed {
			m.SetColumn(heading, reversed)
		}
	case !missing(left):
		return fieldErr
	case prefixed || l.holds(word):
		meaning, err := ParseMeaning(right)
		if err != nil {
			return err
		}
		m.SetStatus(word, meaning)
	default:
		headings := make([]string, len(columns))
		for i, c := range columns {
			headings[i] = strconv.Quote(c.Heading)
		}
		return fmt.Errorf("the file has no such column or status word; its columns are %s", text.List(headings))
	}
	return nil
}

// holds reports whether a word is a value in the table, or one of a list of them.
func (l layout) holds(word string) bool {
	key, seen := wordKey(word), map[string]bool{}
	for _, row := range l.body {
		for _, cell := range row.Cells {
			if seen[cell.Text] {
				continue
			}
			seen[cell.Text] = true
			if slices.ContainsFunc(append(betweenWords.Split(cell.Text, -1), cell.Text), func(s string) bool { return wordKey(s) == key }) {
				return true
			}
		}
	}
	return false
}
