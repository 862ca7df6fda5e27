package sheet_test

import (
	"archive/zip"
	"bytes"
	"maps"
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

// workbookOf builds a workbook of one sheet, with any parts replaced by others.
func workbookOf(t testing.TB, content string, others map[string]string) []byte {
	t.Helper()
	parts := map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Id="1" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><sheets><sheet name="Units" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/one.xml"/>
			<Relationship Id="2" Type="x/styles" Target="styles.xml"/><Relationship Id="3" Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm\-yy"/><numFmt numFmtId="165" formatCode='"A-"000'/>
			<numFmt numFmtId="166" formatCode='0.00" USD";[Red]0.00'/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
		"xl/strings.xml": `<sst><si><r><t>Ada </t></r><r><t>Sample</t></r><rPh><t>エイダ</t></rPh></si></sst>`,
		"xl/one.xml":     "<worksheet>" + content + "</worksheet>",
	}
	maps.Copy(parts, others)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err == nil {
			_, err = part.Write([]byte(content))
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
	file := mustParse(t, workbookOf(t, `<row><c s="1"><v>43893</v></c></row>`, map[string]string{
		"xl/workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet name="Old" state="hidden" r:id="1"/></sheets></workbook>`,
	}))
	if got := show(file.Tables[0]); got != "1:2024-03-04" || !file.Tables[0].Hidden {
		t.Errorf("got %s, hidden %t", got, file.Tables[0].Hidden)
	}
}

func TestAMergedValueFillsItsRows(t *testing.T) {
	file := mustParse(t, workbookOf(t, `<row><c><v>1</v></c><c t="s"><v>0</v></c></row><row><c><v>2</v></c></row><row><c><v>3</v></c></row>
		<mergeCells><mergeCell ref="B1:B2"/></mergeCells>`, nil))
	if got := show(file.Tables[0]); got != "1:1|Ada Sample 2:2|Ada Sample 3:3" {
		t.Errorf("got %s", got)
	}
}

func TestADamagedSheetIsNeverReadAsComplete(t *testing.T) {
	for _, content := range []string{
		`<worksheet><row><c><v>1</v></c></row>`,
		`<worksheet><row><c><v>1</v></c></row><row><c><v>a & b</v></c></row></worksheet>`,
		`<worksheet><row><c t="s"><v>9</v></c></row></worksheet>`,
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
	file := mustParse(t, workbookOf(t, `<row><c><v>`+strings.Repeat("1", 2<<20)+`</v></c></row>`, nil))
	wantRefusal(t, file.Tables[0].Err, fault.TooLarge, "1 MB")
	file = mustParse(t, workbookOf(t, `<row><c r="XFD1"><v>1</v></c></row>`, nil))
	wantRefusal(t, file.Tables[0].Err, fault.TooLarge, "500 columns")
	_, err = sheet.Parse(workbookOf(t, "", map[string]string{"_rels/.rels": ""}))
	wantRefusal(t, err, fault.Invalid, "not an .xlsx workbook")
}

func FuzzWorksheet(f *testing.F) {
	f.Add(typedRows)
	f.Add(`<row><c><v>1</v></c></row><row><c><v>2</v></c></row><mergeCell ref="A1:A9"/>`)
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
