package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"hasp/internal/base/fault"
)

const (
	maxSheets     = 1000
	maxValueBytes = 1 << 20
	maxTextBytes  = 2 * MaxBytes // kept from a workbook, as MaxBytes bounds a text file
)

// farBlankCell holds only a format. Excelize would fill its row up to it, with as many as 16,384 cells.
var farBlankCell = regexp.MustCompile(`<c r="[A-Z]{2,3}\d+"[^>]*/>`)

// workbook holds what a workbook's sheets share.
type workbook struct {
	*excelize.File
	collector
	formats   map[int]numberFormat // by style
	from1904  bool
	textBytes int
}

func parseWorkbook(data []byte) (file File, err error) {
	w, err := openWorkbook(data)
	if err != nil {
		return file, damaged(err)
	}
	defer w.Close()
	names := w.GetSheetList()
	if len(names) > maxSheets {
		return file, fault.New(fault.TooLarge, "This workbook has more than the limit of %d sheets.", maxSheets)
	}
	for _, name := range names {
		visible, _ := w.GetSheetVisible(name) // a bad name is reported with the rows
		table := Table{Name: name, Hidden: !visible}
		table.Err = damaged(w.readSheet(&table))
		file.Tables = append(file.Tables, table)
		w.Sheet.Clear()
	}
	return file, nil
}

func openWorkbook(data []byte) (*workbook, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxUnpackedBytes, UnzipXMLSizeLimit: MaxUnpackedBytes})
	if err != nil && strings.Contains(err.Error(), "unzip size") { // it has no error to compare with
		err = fault.New(fault.TooLarge, "This workbook unpacks to more than the limit of %d MB. Save the sheet of units alone, or as CSV.", MaxUnpackedBytes>>20)
	}
	if errors.Is(err, io.EOF) || err == nil && len(book.GetSheetList()) == 0 {
		err = wrongFormat("not an .xlsx workbook (it may be .ods, .numbers, .xlsb or a zip of other files)")
	}
	if err != nil {
		return nil, err
	}
	for name, part := range book.Pkg.Range {
		book.Pkg.Store(name, farBlankCell.ReplaceAllLiteral(part.([]byte), nil))
	}
	props, err := book.GetWorkbookProps()
	return &workbook{File: book, formats: map[int]numberFormat{}, from1904: props.Date1904 != nil && *props.Date1904}, err
}

// damaged turns a zip or XML failure into a refusal.
func damaged(err error) error {
	if _, refusal := fault.As(err); refusal || err == nil {
		return err
	}
	return fault.New(fault.Invalid, "This workbook is damaged or incomplete (%s). Open it, save it again as .xlsx or CSV, and try again.", err)
}

// readSheet streams the values first, which keeps to the limits. That drops their
// types and ends quietly at damaged XML, so the sheet is then loaded whole.
func (w *workbook) readSheet(table *Table) error {
	values, err := w.values(table.Name)
	if err != nil {
		return err
	}
	merged, err := w.GetMergeCells(table.Name, true)
	if len(merged) > 0 { // or each cell that is asked about would be looked for in them all
		err = w.UnmergeCell(table.Name, "A1", "XFD1048576")
	}
	var cells []Cell
	for i := 0; i < len(values) && err == nil; i++ {
		row := slices.Concat(values[i].values, []string{""}) // a value that cannot be found is streamed as none
		cells = slices.Grow(cells[:0], len(row))[:len(row)]
		for column := 0; column < len(row) && err == nil; column++ {
			cells[column], err = w.cell(table.Name, ColumnName(column)+strconv.Itoa(values[i].number), row[column])
		}
		err = cmp.Or(err, w.add(table, values[i].number, cells, 0))
	}
	for i := 0; i < len(merged) && err == nil; i++ {
		err = w.fillMerged(table.Rows, merged[i])
	}
	return err
}

type streamedRow struct {
	number int
	values []string
}

func (w *workbook) values(sheet string) (streamed []streamedRow, err error) {
	rows, err := w.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for number, cells := 1, 0; rows.Next(); number++ {
		values, err := rows.Columns()
		size := len(strings.Join(values, ""))
		switch cells, w.textBytes = cells+len(values), w.textBytes+size; {
		case err != nil:
			return nil, err
		case len(values) > MaxColumns:
			return nil, tooManyColumns(number)
		case cells > maxCells:
			return nil, tooManyCells()
		case size > maxValueBytes:
			return nil, fault.New(fault.TooLarge, "Row %d holds more text than the limit of %d MB.", number, maxValueBytes>>20)
		case w.textBytes > maxTextBytes:
			return nil, fault.New(fault.TooLarge, "This workbook holds more text than the limit of %d MB. Save the sheet of units alone.", maxTextBytes>>20)
		case len(values) > 0 || number <= MaxRows:
			streamed = append(streamed, streamedRow{number, values})
		}
	}
	return streamed, rows.Error()
}

// cell gives a value the type that the workbook says it has.
func (w *workbook) cell(sheet, name, value string) (Cell, error) {
	kind, err := w.GetCellType(sheet, name)
	switch {
	case err != nil:
		return Cell{}, err
	case kind == excelize.CellTypeError:
		return Cell{cmp.Or(value, "#VALUE!"), Broken}, nil
	case kind == excelize.CellTypeSharedString && value == "":
		_, err = w.GetCellValue(sheet, name)
		return Cell{}, err
	case kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString || kind == excelize.CellTypeFormula:
		return textCell(value), nil
	case value == "":
		if formula, err := w.GetCellFormula(sheet, name); formula == "" {
			return Cell{}, err
		}
		return Cell{"a formula with no result", Broken}, nil
	case kind == excelize.CellTypeBool:
		return Cell{Text: strconv.FormatBool(value == "1" || value == "true")}, nil
	case kind == excelize.CellTypeDate:
		return isoDate(value), nil
	}
	style, err := w.GetCellStyle(sheet, name)
	return w.format(style).cell(value, w.from1904), err
}

func (w *workbook) format(id int) numberFormat {
	format, known := w.formats[id]
	if known {
		return format
	}
	if style, err := w.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		format = customFormat(*style.CustomNumFmt)
	} else if err == nil {
		format = builtInFormat(style.NumFmt)
	}
	w.formats[id] = format
	return format
}

// fillMerged repeats a value down the rows that it is merged across, as a reader
// sees it. Otherwise a tenant's second unit would look vacant.
func (w *workbook) fillMerged(rows []Row, merged excelize.MergeCell) error {
	column, top, err := excelize.CellNameToCoordinates(merged.GetStartAxis())
	_, bottom, _ := excelize.CellNameToCoordinates(merged.GetEndAxis())
	at, found := slices.BinarySearchFunc(rows, top, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
	if err != nil || !found || rows[at].At(column-1).Text == "" {
		return err
	}
	for i := at + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
		missing := max(0, column-len(rows[i].Cells))
		if w.cells += max(1, missing); w.cells > maxCells {
			return tooManyCells()
		}
		rows[i].Cells = append(rows[i].Cells, make([]Cell, missing)...)
		rows[i].Cells[column-1] = rows[at].Cells[column-1]
	}
	return nil
}
