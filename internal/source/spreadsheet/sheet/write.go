package sheet

import (
	"encoding/csv"
	"io"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

// Format is a kind of file that can be written, named by its extension.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if format := Format(name); format == CSV || format == XLSX {
		return format, nil
	}
	return "", fault.New(fault.Invalid, "%q is not a format: use csv or xlsx.", name)
}

// ContentType returns the format's media type.
func (f Format) ContentType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

// Heading names a column that is written.
type Heading struct {
	Name  string
	Width int // in characters, where the format has widths
}

// Write writes a table to w. It calls rows, which hands over one row at a time, so no table is ever held whole.
// Text that a spreadsheet would run as a formula gets a leading apostrophe.
func Write(w io.Writer, format Format, headings []Heading, rows func(put func([]Cell) error) error) error {
	if format == XLSX {
		return writeWorkbook(w, headings, rows)
	}
	out := csv.NewWriter(w)
	record := make([]string, len(headings))
	for i, heading := range headings {
		record[i] = heading.Name
	}
	if err := out.Write(record); err != nil {
		return err
	}
	err := rows(func(cells []Cell) error {
		record = record[:0]
		for _, cell := range cells {
			record = append(record, cell.written())
		}
		return out.Write(record)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func (c Cell) written() string {
	if c.Kind == Text {
		return text.GuardFormula(c.Text)
	}
	return c.Text
}
