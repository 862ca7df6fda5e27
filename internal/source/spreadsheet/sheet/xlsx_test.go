package sheet_test

import (
	"archive/zip"
	"bytes"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/base/fault"
	"hasp/internal/source/spreadsheet/sheet"
)

const typedRows = `<sheetData><row r="2">
<c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_b</t></is></c><c t="b"><v>1</v></c>
<c><v>0.30000000000000004</v></c><c><v>2.025550143E9</v></c><c s="1"><v>45355.5</v></c><c s="2"><v>45355</v></c>
<c s="3"><v>7</v></c><c s="4"><v>12.5</v></c><c t="d"><v>2024-03-04T00:00:00Z</v></c>
<c t="e"><v>#REF!</v></c><c><f>A1</f></c><c t="str"><f>""</f><v></v></c><c r="XFD2" s="1"/>
</row></sheetData>`

const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

var rootTag = regexp.MustCompile(`^<(workbook|worksheet|styleSheet|sst)`)

func relationships(list string) string {
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + list + `</Relationships>`
}

// workbookOf builds a workbook of one sheet, with any parts replaced by others.
func workbookOf(t testing.TB, content string, others map[string]string) []byte {
	t.Helper()
	parts := map[string]string{
		"_rels/.rels":                relationships(`<Relationship Id="1" Type="` + office + `/officeDocument" Target="xl/workbook.xml"/>`),
		"xl/workbook.xml":            `<workbook xmlns:r="` + office + `"><sheets><sheet name="Units" sheetId="1" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relationships(`<Relationship Id="1" Type="` + office + `/worksheet" Target="/xl/one.xml"/>`),
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm\-yy"/><numFmt numFmtId="165" formatCode='"A-"000'/>
			<numFmt numFmtId="166" formatCode='0.00" USD";[Red]0.00'/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml": `<sst><si><r><t>Ada </t></r><r><t>Sample</t></r><rPh><t>エイダ</t></rPh></si></sst>`,
		"xl/one.xml":           "<worksheet>" + content + "</worksheet>",
	}
	maps.Copy(parts, others)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err == nil {
			_, err = part.Write(rootTag.ReplaceAll([]byte(content), []byte(`$0 xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWorkbookCellsKeepTheirTypes(t *testing.T) {
	want := []sheet.Table{{Name: "Units", Rows: []sheet.Row{{Number: 2, Cells: []sheet.Cell{
		{}, {Text: "Ada Sample"}, {Text: "a\rb"}, {Text: "true"},
		{Text: "0.3", Kind: sheet.Number}, {Text: "2025550143", Kind: sheet.Number},
		{Text: "2024-03-04", Kind: sheet.Date}, {Text: "2024-03-04", Kind: sheet.Date},
		{Text: "A-007"}, {Text: "12.5", Kind: sheet.Number}, {Text: "2024-03-04", Kind: sheet.Date},
		{Text: "#REF!", Kind: sheet.Broken}, {Text: "a formula with no result", Kind: sheet.Broken},
	}}}}}
	if diff := cmp.Diff(want, mustParse(t, workbookOf(t, typedRows, nil)).Tables); diff != "" {
		t.Error(diff)
	}
}

func TestOldMacWorkbooksCountFrom1904(t *testing.T) {
	file := mustParse(t, workbookOf(t, `<sheetData><row><c s="1"><v>43893</v></c></row></sheetData>`, map[string]string{
		"xl/workbook.xml": `<workbook xmlns:r="` + office + `"><workbookPr date1904="1"/><sheets><sheet name="Old" sheetId="1" state="hidden" r:id="1"/></sheets></workbook>`,
	}))
	if got := show(file.Tables[0]); got != "1:2024-03-04" || !file.Tables[0].Hidden {
		t.Errorf("got %s, hidden %t", got, file.Tables[0].Hidden)
	}
}

func TestAMergedValueFillsItsRows(t *testing.T) {
	file := mustParse(t, workbookOf(t, `<sheetData><row><c><v>1</v></c><c t="s"><v>0</v></c></row><row><c><v>2</v></c></row><row><c><v>3</v></c></row></sheetData>
		<mergeCells><mergeCell ref="B1:B2"/></mergeCells>`, nil))
	if got := show(file.Tables[0]); got != "1:1|Ada Sample 2:2|Ada Sample 3:3" {
		t.Errorf("got %s", got)
	}
}

func TestADamagedSheetIsNeverReadAsComplete(t *testing.T) {
	for _, content := range []string{
		`<worksheet><sheetData><row><c><v>1</v></c></row>`,
		`<worksheet><sheetData><row><c><v>1</v></c></row><row><c><v>a & b</v></c></row></sheetData></worksheet>`,
		`<worksheet><sheetData><row><c t="s"><v>9</v></c></row></sheetData></worksheet>`,
	} {
		file := mustParse(t, workbookOf(t, "", map[string]string{"xl/one.xml": content}))
		wantRefusal(t, file.Tables[0].Err, fault.Invalid, "damaged")
	}
}

// bomb claims to unpack past the limit.
func bomb(t testing.TB) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/one.xml", Method: zip.Deflate, UncompressedSize64: sheet.MaxUnpackedBytes + 1}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWorkbookLimits(t *testing.T) {
	_, err := sheet.Parse(bomb(t))
	wantRefusal(t, err, fault.TooLarge, "150 MB")
	file := mustParse(t, workbookOf(t, `<sheetData><row><c><v>`+strings.Repeat("1", 2<<20)+`</v></c></row></sheetData>`, nil))
	wantRefusal(t, file.Tables[0].Err, fault.TooLarge, "1 MB")
	file = mustParse(t, workbookOf(t, `<sheetData><row><c r="XFD1"><v>1</v></c></row></sheetData>`, nil))
	wantRefusal(t, file.Tables[0].Err, fault.TooLarge, "500 columns")
	_, err = sheet.Parse(workbookOf(t, "", map[string]string{"_rels/.rels": relationships(""), "xl/workbook.xml": ""}))
	wantRefusal(t, err, fault.Invalid, "not an .xlsx workbook")
}

func FuzzWorksheet(f *testing.F) {
	f.Add(typedRows)
	f.Add(`<sheetData><row><c><v>1</v></c></row><row><c><v>2</v></c></row></sheetData><mergeCell ref="A1:A9"/>`)
	f.Fuzz(func(t *testing.T, content string) {
		wantSoundRows(t, mustParse(t, workbookOf(t, content, nil)))
	})
}

func BenchmarkRefuse(b *testing.B) {
	for name, data := range map[string][]byte{
		"21 MB":               make([]byte, 21<<20),
		"a million rows":      bytes.Repeat([]byte("A1,Ada Sample,0.00\n"), 1_000_000),
		"unpacks past 150 MB": bomb(b),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := sheet.Parse(data); !fault.Is(err, fault.TooLarge) {
					b.Fatal(err)
				}
			}
		})
	}
}
