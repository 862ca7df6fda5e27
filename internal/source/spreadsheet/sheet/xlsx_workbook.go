package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"hasp/internal/base/fault"
)

const (
	maxSheets  = 1000
	maxStyles  = 1 << 16
	maxStrings = 20 * MaxRows
	// maxTextBytes bounds the text kept from a workbook, as MaxBytes does for a text file.
	maxTextBytes = 2 * MaxBytes
)

// workbook holds what a workbook's sheets share.
type workbook struct {
	*archive
	collector
	strings   []string
	styles    []numberFormat
	from1904  bool
	textBytes int
}

func parseWorkbook(data []byte) (File, error) {
	tables, err := readWorkbook(data)
	return File{Tables: tables}, damaged(err)
}

// damaged turns a zip or XML failure into a refusal.
func damaged(err error) error {
	if _, refusal := fault.As(err); refusal || err == nil {
		return err
	}
	return fault.New(fault.Invalid, "This workbook is damaged or incomplete (%s). Open it, save it again as .xlsx or CSV, and try again.", err)
}

func readWorkbook(data []byte) ([]Table, error) {
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	root, _ := a.links("") // without them it is no workbook, which is said next
	main := linkedPart(root, "officeDocument")
	if !strings.Contains(main, "workbook") || !strings.HasSuffix(main, ".xml") {
		return nil, wrongFormat("not an .xlsx workbook (it may be .ods, .numbers, .xlsb or a zip of other files)")
	}
	links, err := a.links(main)
	if err != nil {
		return nil, err
	}
	w := &workbook{archive: a}
	tables, parts, err := w.listSheets(main, links)
	if err != nil {
		return nil, err
	}
	if err := w.readStyles(linkedPart(links, "styles")); err != nil {
		return nil, err
	}
	if err := w.readStrings(linkedPart(links, "sharedStrings")); err != nil {
		return nil, err
	}
	for i := range tables {
		tables[i].Err = damaged(w.readSheet(parts[i], &tables[i]))
	}
	return tables, nil
}

func (w *workbook) listSheets(main string, links map[string]link) (tables []Table, parts []string, err error) {
	err = w.walk(main, func(e element) error {
		switch target := links[e.attr("id")]; {
		case e.Name.Local == "workbookPr" && e.attr("date1904") != "":
			w.from1904, _ = strconv.ParseBool(e.attr("date1904"))
		case e.Name.Local == "sheet" && len(tables) == maxSheets:
			return fault.New(fault.TooLarge, "This workbook has more than the limit of %d sheets.", maxSheets)
		case e.Name.Local == "sheet" && target.kind == "worksheet":
			state := e.attr("state")
			tables = append(tables, Table{Name: e.attr("name"), Hidden: state != "" && state != "visible"})
			parts = append(parts, target.part)
		}
		return nil
	}, nil)
	return tables, parts, err
}

func (w *workbook) readStyles(part string) error {
	if part == "" {
		return nil
	}
	custom := map[string]numberFormat{}
	inCellStyles := false
	return w.walk(part, func(e element) error {
		switch id := e.attr("numFmtId"); {
		case e.Name.Local == "numFmt" && len(custom) < maxStyles:
			custom[id] = customFormat(e.attr("formatCode"))
		case e.Name.Local == "cellXfs":
			inCellStyles = true
		case e.Name.Local == "xf" && inCellStyles && len(w.styles) < maxStyles:
			format, ok := custom[id]
			if !ok {
				format = builtInFormat(id)
			}
			w.styles = append(w.styles, format)
		}
		return nil
	}, func(name string, _ []byte) error {
		inCellStyles = inCellStyles && name != "cellXfs"
		return nil
	})
}

func (w *workbook) readStrings(part string) error {
	if part == "" {
		return nil
	}
	var runs richText
	return w.walk(part, func(e element) error {
		runs.open(e.Name.Local)
		return nil
	}, func(name string, chars []byte) error {
		if name != "si" {
			return w.addRun(&runs, name, chars)
		}
		if len(w.strings) == maxStrings {
			return tooMuchText()
		}
		w.strings = append(w.strings, runs.take())
		return nil
	})
}

// addRun takes the end tag of something inside a text value.
func (w *workbook) addRun(runs *richText, name string, chars []byte) error {
	switch {
	case name == "rPh":
		runs.phonetic = false
	case name == "t" && !runs.phonetic:
		runs.chars = append(runs.chars, chars...)
		return w.keep(len(chars))
	}
	return nil
}

func (w *workbook) keep(textBytes int) error {
	if w.textBytes += textBytes; w.textBytes > maxTextBytes {
		return tooMuchText()
	}
	return nil
}

func tooMuchText() error {
	return fault.New(fault.TooLarge, "This workbook holds more text than the limit of %d MB or a million different values. Save the sheet of units alone.", maxTextBytes>>20)
}

// richText joins the differently styled runs of one value, without their pronunciation guides.
type richText struct {
	chars    []byte
	phonetic bool
}

var escapedRune = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (r *richText) open(name string) { r.phonetic = r.phonetic || name == "rPh" }

func (r *richText) take() string {
	s := string(r.chars)
	r.chars = r.chars[:0]
	if !strings.Contains(s, "_x") {
		return s
	}
	return escapedRune.ReplaceAllStringFunc(s, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
