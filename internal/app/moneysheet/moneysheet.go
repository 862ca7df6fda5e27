// Package moneysheet writes the money report and its entries as spreadsheets, for the dashboard and the command line alike.
package moneysheet

import (
	"io"
	"slices"
	"strconv"

	"hasp/internal/base/money"
	"hasp/internal/report/ledger"
	"hasp/internal/source/spreadsheet/sheet"
)

// WriteJournal writes one row for each movement. People script against the headings.
func WriteJournal(w io.Writer, format sheet.Format, moved []ledger.Movement) error {
	names := headings("date", "location", "unit", "tenant", "kind", "amount", "method", "reference", "note")
	return sheet.Write(w, format, names, func(put func([]sheet.Cell) error) (err error) {
		for i := 0; i < len(moved) && err == nil; i++ {
			m := &moved[i]
			err = put([]sheet.Cell{
				{Text: m.Day.String(), Kind: sheet.Date}, {Text: m.Location}, {Text: m.UnitName}, {Text: m.Tenant.FullName()},
				{Text: string(m.Kind)}, amount(m.Amount), {Text: string(m.Method)}, {Text: m.Reference}, {Text: m.Note},
			})
		}
		return err
	})
}

// WriteReport writes one row for each figure, and one for each age of each debt.
func WriteReport(w io.Writer, format sheet.Format, r ledger.Report) error {
	return sheet.Write(w, format, headings("location", "section", "figure", "value", "unit", "tenant"), func(put func([]sheet.Cell) error) (err error) {
		row := func(location, section, figure string, cells ...sheet.Cell) {
			if cells = append(cells, sheet.Cell{}, sheet.Cell{})[:3]; err == nil {
				err = put(slices.Concat([]sheet.Cell{{Text: location}, {Text: section}, {Text: figure}}, cells))
			}
		}
		for _, book := range r.Books {
			for _, f := range book.Figures() {
				row(book.Name(), r.From.String()+" to "+r.To.String(), f.Label, amount(f.Amount))
			}
			for _, f := range book.Aged() {
				row(book.Name(), "Ageing", f.Label, amount(f.Amount))
			}
			row(book.Name(), "Occupancy", "Rented", sheet.Cell{Text: strconv.Itoa(book.Rented), Kind: sheet.Number})
			row(book.Name(), "Occupancy", "Rentable", sheet.Cell{Text: strconv.Itoa(book.Rentable), Kind: sheet.Number})
			for _, d := range book.Debtors {
				for band, owed := range d.Ageing.Owed {
					if !owed.IsZero() {
						row(d.Location, "Who owes", ledger.AgeLabels[band], amount(owed), sheet.Cell{Text: d.UnitName}, sheet.Cell{Text: d.Tenant.FullName()})
					}
				}
			}
		}
		return err
	})
}

func amount(a money.Amount) sheet.Cell { return sheet.Cell{Text: a.String(), Kind: sheet.Money} }

func headings(names ...string) (all []sheet.Heading) {
	for _, name := range names {
		all = append(all, sheet.Heading{Name: name, Width: 22})
	}
	return all
}
