package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheetReader follows one worksheet's XML.
type sheetReader struct {
	*workbook
	table  *Table
	row    int
	cells  []Cell
	column int // of the cell being read, from 1
	cell   storedCell
	runs   richText
}

// storedCell is a cell as the XML has it.
type storedCell struct {
	kind, style, value string
	formula            bool
}

func (w *workbook) readSheet(part string, table *Table) error {
	r := &sheetReader{workbook: w, table: table}
	return w.walk(part, r.open, r.closed)
}

func (r *sheetReader) open(e element) (err error) {
	switch e.Name.Local {
	case "row":
		r.row, r.column, r.cells = r.row+1, 0, r.cells[:0]
		if number := e.attr("r"); number != "" {
			r.row, err = strconv.Atoi(number)
		}
	case "c":
		r.column++
		r.cell = storedCell{kind: e.attr("t"), style: e.attr("s")}
		if name := e.attr("r"); name != "" {
			r.column, _, err = excelize.CellNameToCoordinates(name)
		}
	case "f":
		r.cell.formula = true
	case "mergeCell":
		err = r.fillMerged(e.attr("ref"))
	default:
		r.runs.open(e.Name.Local)
	}
	return err
}

func (r *sheetReader) closed(name string, chars []byte) error {
	switch name {
	case "v":
		r.cell.value = string(chars)
		return r.keep(len(chars))
	case "c":
		cell, err := r.typed(r.cell, r.runs.take())
		if err != nil || cell.Text == "" {
			return err
		}
		if r.column < 1 || r.column > MaxColumns {
			return tooManyColumns(r.row)
		}
		r.cells = withCell(r.cells, r.column-1, cell)
		return nil
	case "row":
		return r.add(r.table, r.row, r.cells, 0)
	}
	return r.addRun(&r.runs, name, chars)
}

func (w *workbook) typed(c storedCell, inline string) (Cell, error) {
	switch {
	case c.kind == "e":
		return Cell{cmp.Or(c.value, "#VALUE!"), Broken}, nil
	case c.kind == "inlineStr" || c.kind == "str":
		return textCell(cmp.Or(inline, c.value)), nil
	case c.value == "" && c.formula:
		return Cell{"a formula with no result", Broken}, nil
	case c.value == "":
		return Cell{}, nil
	case c.kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(c.value))
		if err != nil || i < 0 || i >= len(w.strings) {
			return Cell{}, fmt.Errorf("text %q is missing", c.value)
		}
		return textCell(w.strings[i]), nil
	case c.kind == "b":
		return Cell{Text: strconv.FormatBool(c.value == "1" || c.value == "true")}, nil
	case c.kind == "d":
		day, _, _ := strings.Cut(c.value, "T")
		return Cell{day, Date}, nil
	}
	var format numberFormat
	if i, err := strconv.Atoi(c.style); err == nil && i >= 0 && i < len(w.styles) {
		format = w.styles[i]
	}
	return format.cell(c.value, w.from1904), nil
}

// fillMerged repeats a value down the rows that it is merged across, as a reader
// sees it. Otherwise a tenant's second unit would look vacant.
func (r *sheetReader) fillMerged(ref string) error {
	first, last, isRange := strings.Cut(ref, ":")
	if !isRange {
		return nil
	}
	column, top, err := excelize.CellNameToCoordinates(first)
	if err != nil {
		return err
	}
	_, bottom, err := excelize.CellNameToCoordinates(last)
	if err != nil {
		return err
	}
	rows := r.table.Rows
	at, found := slices.BinarySearchFunc(rows, top, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
	if !found || rows[at].At(column-1).Text == "" {
		return nil
	}
	for i := at + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
		if r.collector.cells += max(1, column-len(rows[i].Cells)); r.collector.cells > maxCells {
			return tooManyCells()
		}
		rows[i].Cells = withCell(rows[i].Cells, column-1, rows[at].Cells[column-1])
	}
	return nil
}

func withCell(cells []Cell, column int, cell Cell) []Cell {
	for len(cells) <= column {
		cells = append(cells, Cell{})
	}
	cells[column] = cell
	return cells
}
