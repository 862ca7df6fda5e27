package sheet_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"hasp/internal/base/fault"
	"hasp/internal/source/spreadsheet/sheet"
)

// show writes a table as "1:a|b 3:c|d".
func show(table sheet.Table) string {
	var rows []string
	for _, row := range table.Rows {
		var values []string
		for _, cell := range row.Cells {
			values = append(values, cell.Text)
		}
		rows = append(rows, fmt.Sprintf("%d:%s", row.Number, strings.Join(values, "|")))
	}
	return strings.Join(rows, " ")
}

func mustParse(t *testing.T, data []byte) sheet.File {
	t.Helper()
	file, err := sheet.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wantRefusal(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	if !fault.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

var textFiles = map[string]struct{ content, want string }{
	"line ends":               {"a,b\rc,d\r\ne,f\r\r\ng,h\ni,j", "1:a|b 2:c|d 3:e|f 4:g|h 5:i|j"},
	"blank rows keep numbers": {"a,b\n\n,\n  \nc,d\n\x1a", "1:a|b 5:c|d"},
	"quotes":                  {"a,b\n\"x, \"\"y\"\"\" , \"two\nlines\"\nc,d", "1:a|b 2:x, \"y\"|two\nlines 3:c|d"},
	"inch marks":              {"a,b\n10\" x 5\",\"Bo\" Fixture\nc,d", "1:a|b 2:10\" x 5\"|\"Bo\" Fixture 3:c|d"},
	"decimal commas":          {"Maple Road, Exampleton, KS\nUnit;Due\nA1;1,50\nA2;2,50", "1:Maple Road, Exampleton, KS 2:Unit|Due 3:A1|1,50 4:A2|2,50"},
	"tabs and addresses":      {"Unit\tAt\n1\t1 Lane, Town, KS\n2\t2 Lane, Town, KS\n3", "1:Unit|At 2:1|1 Lane, Town, KS 3:2|2 Lane, Town, KS 4:3"},
	"empty tabs":              {"a\tb\tc\n1\t\t\"3\"", "1:a|b|c 2:1||3"},
	"semicolons in notes":     {"Unit,Notes\n1,a; b; c\n2,d; e; f", "1:Unit|Notes 2:1|a; b; c 3:2|d; e; f"},
	"bars":                    {"a|b\n1|2", "1:a|b 2:1|2"},
	"separator line":          {"sep=;\na,b;c", "2:a,b|c"},
	"one column":              {"Unit\nA1", "1:Unit 2:A1"},
	"guards and padding":      {"a,b,c,d\n'=1+1,=\"007\",'Tis,\u00a0x\x00", "1:a|b|c|d 2:=1+1|007|'Tis|x"},
}

func TestTextFiles(t *testing.T) {
	for name, c := range textFiles {
		if got := show(mustParse(t, []byte(c.content)).Tables[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	} {
		data, err := e.NewEncoder().Bytes([]byte("Unit,Name\r\n1,Renée O’Sample\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		file := mustParse(t, data)
		if got := show(file.Tables[0]); got != "1:Unit|Name 2:1|Renée O’Sample" || file.EncodingAssumed != (e == charmap.Windows1252) {
			t.Errorf("%v: got %q, assumed %t", e, got, file.EncodingAssumed)
		}
	}
	rows := mustParse(t, []byte(strings.Repeat("A101,Ada Sample,2025550143,12.00\r\n", 20)+"1,Renée")).Tables[0].Rows
	if got := rows[20].At(1).Text; got != "Renée" {
		t.Errorf("UTF-8 with one accent: got %q", got)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for content, words := range map[string]string{
		"a,b\n1,\"open\n2,x\n":               "Row 2 has a quotation mark",
		"a,b\n1,\"open\n2,\"closed\"\n":      "Row 2 has a quotation mark",
		"\xd0\xcf\x11\xe0\xa1\xb1":           ".xls",
		"%PDF-1.7":                           "PDF",
		"<html><table>":                      "web page",
		"\x89PNG\r\n\x1a\n\x01\x02\x03\x04x": "not a spreadsheet",
		"PK\x03\x04 cut short":               "damaged",
	} {
		_, err := sheet.Parse([]byte(content))
		wantRefusal(t, err, fault.Invalid, words)
	}
}

// endless fails the test that reads it to its end, by never having one.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestLimits(t *testing.T) {
	_, err := sheet.Load(endless{})
	wantRefusal(t, err, fault.TooLarge, "20 MB")
	_, err = sheet.Parse(bytes.Repeat([]byte("a,b\n"), 2*sheet.MaxRows))
	wantRefusal(t, err, fault.TooLarge, "50,000 rows")
	_, err = sheet.Parse(bytes.Repeat([]byte("a,"), sheet.MaxColumns+1))
	wantRefusal(t, err, fault.TooLarge, "500 columns")
}

func FuzzParse(f *testing.F) {
	for _, c := range textFiles {
		f.Add([]byte(c.content))
	}
	f.Add([]byte("\xff\xfea\x00,\x00b\x00"))
	f.Add(workbookOf(f, typedRows, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := sheet.Parse(data)
		if _, refusal := fault.As(err); err != nil && !refusal {
			t.Fatalf("not a refusal: %v", err)
		}
		wantSoundRows(t, file)
	})
}

func wantSoundRows(t *testing.T, file sheet.File) {
	t.Helper()
	for _, table := range file.Tables {
		for _, row := range table.Rows {
			if row.Filled() == 0 || len(row.Cells) > sheet.MaxColumns {
				t.Fatalf("row %d has %d cells, %d filled", row.Number, len(row.Cells), row.Filled())
			}
		}
	}
}
