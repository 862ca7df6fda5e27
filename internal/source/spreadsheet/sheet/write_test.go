package sheet_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"hasp/internal/source/spreadsheet/sheet"
)

var writtenCells = []sheet.Cell{
	{Text: "007"}, {Text: "=1+1"}, {Text: "'@x"}, {Text: "-a_x0041_"}, {Text: "+12025550143", Kind: sheet.Phone},
	{Text: "-1250.50", Kind: sheet.Money}, {Text: "2024-03-04", Kind: sheet.Date},
}

func written(t *testing.T, format sheet.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	headings := make([]sheet.Heading, len(writtenCells))
	for i := range headings {
		headings[i].Name = sheet.ColumnName(i)
	}
	if err := sheet.Write(&out, format, headings, func(put func([]sheet.Cell) error) error { return put(writtenCells) }); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestCSVGuardsTextAndNothingElse(t *testing.T) {
	want := "A,B,C,D,E,F,G\n007,'=1+1,''@x,'-a_x0041_,+12025550143,-1250.50,2024-03-04\n"
	if got := string(written(t, sheet.CSV)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for format, amount := range map[sheet.Format]string{sheet.CSV: "-1250.50", sheet.XLSX: "-1250.5"} {
		want := "1:A|B|C|D|E|F|G 2:007|=1+1|'@x|-a_x0041_|+12025550143|" + amount + "|2024-03-04"
		if got := show(mustParse(t, written(t, format)).Tables[0]); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestWorkbookDatesAndMoneyAreTyped(t *testing.T) {
	book, err := excelize.OpenReader(bytes.NewReader(written(t, sheet.XLSX)))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	for raw, want := range map[bool][]string{true: {"-1250.5", "45355"}, false: {"-1,250.50", "03-04-24"}} {
		rows, err := book.GetRows("Units", excelize.Options{RawCellValue: raw})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, rows[1][5:]); diff != "" {
			t.Error(diff)
		}
	}
}
