package urlfeed

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"hasp/internal/base/text"
	"hasp/internal/source/pms"
)

// row holds one unit's mapped values, and nothing else, by the key of their setting.
type row map[string]pms.Scalar

func (m Mapping) rows(reply pms.Reply) ([]row, error) {
	if err := pms.StatusError(reply.Status); err != nil {
		return nil, err
	}
	if m[format] == "csv" {
		return m.csvRows(reply.Body)
	}
	tree, err := pms.DecodeJSON[pms.Tree](reply)
	if err != nil {
		return nil, err
	}
	items, ok := tree.At(m[RowsPath]).Items()
	if !ok {
		return nil, pms.Lacks("list of units where the settings say it is")
	}
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = row{}
		for _, f := range columnFields {
			if value := item.At(m[f.Key]).Scalar(); m[f.Key] != "" && value.Present() {
				rows[i][f.Key] = value
			}
		}
	}
	return rows, nil
}

func (m Mapping) csvRows(body []byte) ([]row, error) {
	if !utf8.Valid(body) {
		body, _ = charmap.Windows1252.NewDecoder().Bytes(body) // every byte decodes
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	reader := csv.NewReader(bytes.NewReader(body))
	firstLine, _, _ := bytes.Cut(body, []byte("\n"))
	reader.Comma = slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return bytes.Count(firstLine, []byte{byte(a)}) - bytes.Count(firstLine, []byte{byte(b)})
	})
	headings, err := reader.Read()
	if err != nil {
		return nil, pms.Lacks("line of CSV headings")
	}
	columns := map[string]int{}
	for _, f := range columnFields {
		if m[f.Key] == "" {
			continue
		}
		columns[f.Key] = slices.IndexFunc(headings, func(h string) bool { return text.Key(h) == text.Key(m[f.Key]) })
		if columns[f.Key] < 0 {
			return nil, pms.Errorf(pms.Unreadable, "The feed has no column headed %q.", m[f.Key])
		}
	}
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, pms.Errorf(pms.Unreadable, "The feed's row %d is cut off, or does not match its headings.", len(rows)+1)
		}
		r := make(row, len(columns))
		for key, column := range columns {
			r[key] = pms.ScalarOf(cells[column])
		}
		// Spreadsheets end with rows of empty cells.
		if slices.ContainsFunc(cells, func(cell string) bool { return text.Tidy(cell) != "" }) {
			rows = append(rows, r)
		}
	}
}
