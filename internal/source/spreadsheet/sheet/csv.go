package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

var (
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?[,;\t ]*\n`)
	markup        = regexp.MustCompile(`^(?i)\s*<(?:\?xml|!doctype|html|table|head|meta|style|body)`)
	// CR CR LF comes of translating line ends twice.
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
)

func parseText(data []byte) (File, error) {
	content, assumed, err := text.Decode(data)
	content = lineEnds.Replace(strings.TrimRight(content, "\x1a\x00"))
	switch {
	case err != nil || looksBinary(content):
		return File{}, wrongFormat("not a spreadsheet")
	case markup.MatchString(content):
		return File{}, wrongFormat("a web page or XML, whatever its name says")
	}
	var separator rune
	if hint := separatorLine.FindStringSubmatch(content); hint != nil {
		content, separator = content[len(hint[0])-1:], rune(hint[1][0]) // its line still counts
	} else {
		separator = findSeparator(content)
	}
	table, err := readCSV(content, separator)
	return File{Tables: []Table{table}, EncodingAssumed: assumed}, err
}

// readCSV is strict about quotes, since the library's lazy mode lets one stray quote swallow the rows
// after it. Only if that fails does it try again, with the quotes that people type taken as text.
func readCSV(content string, separator rune) (Table, error) {
	table, err := readRecords(content, separator)
	if errors.Is(err, csv.ErrQuote) || errors.Is(err, csv.ErrBareQuote) {
		table, err = readRecords(requote(content, separator), separator)
	}
	if stray, ok := errors.AsType[*csv.ParseError](err); ok {
		err = fault.New(fault.Invalid, "Row %d has a quotation mark that is not closed, so the rows after it cannot be told apart. Close it or take it out.", stray.StartLine)
	}
	return table, err
}

func readRecords(content string, separator rune) (table Table, err error) {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	var rows collector
	var cells []Cell
	for wrapped := 0; err == nil; { // line breaks within values, which start no row
		var record []string
		record, err = reader.Read()
		if stray, ok := errors.AsType[*csv.ParseError](err); ok {
			stray.StartLine -= wrapped
		}
		if err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		line, cells = line-wrapped, cells[:0]
		for _, value := range record {
			cells, wrapped = append(cells, textCell(value)), wrapped+strings.Count(value, "\n")
		}
		err = rows.add(&table, line, cells, len(record))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return table, err
}

// requote takes the spaces from around quoted values, and quotes those such as 10" x 5" and "Bo" Fixture.
func requote(content string, separator rune) string {
	ends := regexp.QuoteMeta(string(separator)) + `\n`
	value := regexp.MustCompile(`(?: *("(?:[^"]|"")*") *|((?: *"[^"` + ends + `]*"| *[^" ` + ends + `])[^` + ends + `]*))([` + ends + `]|$)`)
	return value.ReplaceAllStringFunc(content, func(found string) string {
		if !strings.Contains(found, `"`) {
			return found
		}
		parts := value.FindStringSubmatch(found)
		return cmp.Or(parts[1], `"`+strings.ReplaceAll(parts[2], `"`, `""`)+`"`) + parts[3]
	})
}

// looksBinary tells a picture or an archive from text. Zero bytes do not count: exports pad with them.
func looksBinary(content string) bool {
	start := content[:min(len(content), 4096)]
	controls := 0
	for _, b := range []byte(start) {
		if b != 0 && b < ' ' && strings.IndexByte("\t\n\r\f\x1b", b) < 0 {
			controls++
		}
	}
	return controls > len(start)/50
}
