package sheet

import (
	"errors"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"hasp/internal/base/civil"
)

const (
	sheetName = "Units"

	builtInMoney = 4  // #,##0.00
	builtInDate  = 14 // the reader's own short date
	builtInText  = 49 // so that 007 stays 007 when it is edited
)

// firstSerialDate is the first day on which all spreadsheets agree.
var firstSerialDate = civil.MustParse("1900-03-01")

// cellStyles holds a workbook's style ids.
type cellStyles struct{ heading, text, money, date int }

// writeWorkbook uses excelize's stream writer, which spills rows to a temporary file.
func writeWorkbook(w io.Writer, headings []Heading, rows func(put func([]Cell) error) error) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	styles, err := addStyles(book)
	if err != nil {
		return err
	}
	stream, err := startSheet(book, headings, styles.heading)
	if err != nil {
		return err
	}
	number := 1
	var values []any
	err = rows(func(cells []Cell) error {
		number++
		values = values[:0]
		for _, cell := range cells {
			value, err := styles.value(cell)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		return stream.SetRow("A"+strconv.Itoa(number), values)
	})
	if err != nil {
		return err
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

func addStyles(book *excelize.File) (styles cellStyles, err error) {
	add := func(style excelize.Style) int {
		id, failure := book.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	styles = cellStyles{
		heading: add(excelize.Style{Font: &excelize.Font{Bold: true}}),
		text:    add(excelize.Style{NumFmt: builtInText}),
		money:   add(excelize.Style{NumFmt: builtInMoney}),
		date:    add(excelize.Style{NumFmt: builtInDate}),
	}
	return styles, err
}

func startSheet(book *excelize.File, headings []Heading, style int) (*excelize.StreamWriter, error) {
	if err := book.SetSheetName(book.GetSheetName(0), sheetName); err != nil {
		return nil, err
	}
	stream, err := book.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	names := make([]any, len(headings))
	for i, heading := range headings {
		names[i] = excelize.Cell{StyleID: style, Value: heading.Name}
		err = errors.Join(err, stream.SetColWidth(i+1, i+1, float64(max(heading.Width, len(heading.Name))+2)))
	}
	frozen := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return stream, errors.Join(err, stream.SetPanes(&frozen), stream.SetRow("A1", names))
}

func (s cellStyles) value(cell Cell) (any, error) {
	switch {
	case cell.Text == "":
		return nil, nil
	case cell.Kind == Money:
		// A workbook has only floats. Amounts have at most ten digits, which a float prints back exactly.
		n, err := strconv.ParseFloat(cell.Text, 64)
		return excelize.Cell{StyleID: s.money, Value: n}, err
	case cell.Kind == Date:
		if day, err := civil.Parse(cell.Text); err != nil || !day.Before(firstSerialDate) {
			return excelize.Cell{StyleID: s.date, Value: day.DaysSince(epoch1900)}, err
		}
	}
	return excelize.Cell{StyleID: s.text, Value: cell.written()}, nil
}
