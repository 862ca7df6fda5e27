package sheet

import (
	"regexp"
	"strings"

	"hasp/internal/base/fault"
)

var (
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?[,;\t ]*(?:\r\n|\r|\n)`)
	markup        = regexp.MustCompile(`^(?i)\s*<(?:\?xml|!doctype|html|table|head|meta|style|body)`)
)

func parseText(data []byte) (File, error) {
	content, assumed, err := decode(data)
	content = strings.TrimRight(strings.TrimLeft(content, "\ufeff"), "\x1a\x00")
	switch {
	case err != nil || looksBinary(content):
		return File{}, wrongFormat("not a spreadsheet")
	case markup.MatchString(content):
		return File{}, wrongFormat("a web page or XML, whatever its name says")
	}
	lines := splitter{rest: content}
	if hint := separatorLine.FindStringSubmatch(content); hint != nil {
		lines = splitter{rest: content[len(hint[0]):], separator: hint[1][0], row: 1}
	} else {
		lines.separator = findSeparator(content)
	}
	var (
		table Table
		rows  collector
	)
	for lines.rest != "" {
		cells, fields, err := lines.next()
		if err == nil {
			err = rows.add(&table, lines.row, cells, fields)
		}
		if err != nil {
			return File{}, err
		}
	}
	return File{Tables: []Table{table}, EncodingAssumed: assumed}, nil
}

// splitter cuts text into rows. encoding/csv will not do: it either refuses the inch
// mark in 10" or, told to be lazy, lets one stray quote swallow the rows after it.
type splitter struct {
	rest      string
	separator byte
	row       int
	cells     []Cell
}

// next returns the following row, which is valid until the next call, and how many values it had.
func (s *splitter) next() (cells []Cell, fields int, err error) {
	s.row++
	s.cells = s.cells[:0]
	for {
		value, err := s.value()
		if err != nil {
			return nil, 0, err
		}
		if cell := textCell(value); fields < MaxColumns {
			s.cells = append(s.cells, cell)
		} else if cell.Text != "" {
			return nil, 0, tooManyColumns(s.row)
		}
		fields++
		if s.rest == "" || s.rest[0] != s.separator {
			s.endLine()
			return s.cells, fields, nil
		}
		s.rest = s.rest[1:]
	}
}

// endLine passes LF, CR or CRLF, and the CR CR LF that comes of translating line ends twice.
func (s *splitter) endLine() {
	for _, end := range [...]string{"\r\r\n", "\r\n", "\n", "\r"} {
		if rest, ok := strings.CutPrefix(s.rest, end); ok {
			s.rest = rest
			return
		}
	}
}

func (s *splitter) value() (string, error) {
	if quoted, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`); ok {
		end := closingQuote(quoted)
		if end >= 0 {
			if after := strings.TrimLeft(quoted[end+1:], " "); after == "" || s.ends(after[0]) {
				s.rest = after
				return strings.ReplaceAll(quoted[:end], `""`, `"`), nil
			}
		}
		// The quotes in `"Bo" Fixture` close within the value, so they are part of it.
		if end < 0 || s.valueLength(quoted) < end {
			return "", fault.New(fault.Invalid, "Row %d has a quotation mark that is not closed, so the rows after it cannot be told apart. Close it or take it out.", s.row)
		}
	}
	n := s.valueLength(s.rest)
	value := s.rest[:n]
	s.rest = s.rest[n:]
	return value, nil
}

func (s *splitter) ends(b byte) bool { return b == s.separator || b == '\n' || b == '\r' }

func (s *splitter) valueLength(rest string) (n int) {
	for n < len(rest) && !s.ends(rest[n]) {
		n++
	}
	return n
}

// closingQuote finds the first quote that is not doubled, or returns -1.
func closingQuote(s string) int {
	for i := 0; i < len(s); i++ {
		if s[i] == '"' {
			if i+1 == len(s) || s[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}
