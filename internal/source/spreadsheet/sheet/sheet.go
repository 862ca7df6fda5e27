// Package sheet reads and writes spreadsheet files as rows of typed cells. It
// knows encodings, separators and workbooks, and nothing of what the cells mean.
package sheet

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

// The limits on a file that is read.
const (
	MaxBytes         = 20 << 20
	MaxRows          = 50_000
	MaxColumns       = 500
	MaxUnpackedBytes = 150 << 20
	MaxCellLength    = 500 // in characters; the rest is dropped, so a column of long notes costs little

	// Titles, headings, totals and page footers come on top of MaxRows.
	spareRows = MaxRows / 10
	maxCells  = 100 * MaxRows
)

// Kind is what a file says that a cell holds. Text files hold only Text.
type Kind uint8

// The kinds of cell.
const (
	Text   Kind = iota
	Number      // a plain decimal with a point, such as -1250.5
	Money       // a Number that is shown with two decimals; written, never read
	Date        // YYYY-MM-DD
	Phone       // E.164, whose plus sign needs no formula guard; written, never read
	Broken      // a formula that failed or was never calculated
	Long        // the start of a text that is past MaxCellLength
)

// Cell is one value. The zero Cell is blank.
type Cell struct {
	Text string
	Kind Kind
}

// Row is a row that is not blank.
type Row struct {
	Number int    // as a spreadsheet shows it, from 1
	Cells  []Cell // without the blanks at its end
	Fields int    // in a text file, how many values the line had; otherwise 0
}

// At returns the cell in a column, counted from 0.
func (r Row) At(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Filled counts the cells that are not blank.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			n++
		}
	}
	return n
}

// Table is a text file, or one sheet of a workbook.
type Table struct {
	Name   string // empty for a text file
	Hidden bool
	Rows   []Row
	// Err says why Rows is only the start of the sheet. It matters only if this sheet is the one wanted.
	Err error
}

// File is everything that was read.
type File struct {
	Tables []Table
	// EncodingAssumed is set when text was not Unicode, and was taken to be Windows-1252.
	EncodingAssumed bool
}

// Load reads a file's bytes, and stops as soon as there are too many.
func Load(r io.Reader) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return nil, TooManyBytes()
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, TooManyBytes()
	}
	return data, nil
}

// Parse reads CSV or .xlsx, going by the content and never by the file's name.
func Parse(data []byte) (File, error) {
	switch {
	case len(data) > MaxBytes:
		return File{}, TooManyBytes()
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return File{}, wrongFormat("an old .xls workbook, or one with a password")
	case bytes.HasPrefix(data, []byte("%PDF")):
		return File{}, wrongFormat("a PDF")
	}
	return parseText(data)
}

// TooManyBytes is the refusal of a file past MaxBytes.
func TooManyBytes() error {
	return fault.New(fault.TooLarge, "This file is larger than the limit of %d MB. Remove the columns and sheets that are not needed, or split it.", MaxBytes>>20)
}

// TooManyRows is the refusal of a file past MaxRows.
func TooManyRows() error {
	return fault.New(fault.TooLarge, "This file has more than the limit of %s rows. Split it, and import each part.", text.Number(MaxRows))
}

func tooManyColumns(row int) error {
	return fault.New(fault.TooLarge, "Row %d has more than the limit of %d columns.", row, MaxColumns)
}

func tooManyCells() error {
	return fault.New(fault.TooLarge, "This file has more than the limit of %s cells. Remove the columns and sheets that are not needed.", text.Number(maxCells))
}

func wrongFormat(what string) error {
	return fault.New(fault.Invalid, "This file is %s. Save it as .xlsx or CSV, and try again.", what)
}

// collector gathers a file's rows within the limits.
type collector struct{ cells int }

// add keeps a copy of cells as a row of table, unless they are all blank.
func (c *collector) add(table *Table, number int, cells []Cell, fields int) error {
	for len(cells) > 0 && cells[len(cells)-1].Text == "" {
		cells = cells[:len(cells)-1]
	}
	c.cells += len(cells)
	switch {
	case len(cells) == 0:
		return nil
	case len(cells) > MaxColumns:
		return tooManyColumns(number)
	case len(table.Rows) == MaxRows+spareRows:
		return TooManyRows()
	case c.cells > maxCells:
		return tooManyCells()
	}
	table.Rows = append(table.Rows, Row{Number: number, Cells: append([]Cell(nil), cells...), Fields: fields})
	return nil
}

// textCell takes off what surrounds a value without being part of it.
func textCell(s string) Cell {
	s = strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\ufeff' || r == '\u200e' || r == '\u202a' || r == '\u202c' || r == '\u202d'
	})
	if len(s) > MaxCellLength {
		length := 0
		for at := range s {
			if length++; length > MaxCellLength {
				return Cell{strings.Clone(s[:at]), Long}
			}
		}
	}
	return Cell{Text: text.UnguardFormula(s)}
}

// ColumnName returns a column's letters: 0 is A and 26 is AA.
func ColumnName(column int) string {
	name, _ := excelize.ColumnNumberToName(column + 1) // MaxColumns is well within its range
	return name
}
