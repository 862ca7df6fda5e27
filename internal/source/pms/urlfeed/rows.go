package urlfeed

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/source/pms"
)

// row holds one unit's mapped values, and nothing else, by the key of their setting.
type row map[string]pms.Scalar

func (m Mapping) rows(reply outbound.Reply) ([]row, error) {
	if err := pms.Peer.StatusError(reply.Status); err != nil {
		return nil, err
	}
	if m[format] == "csv" {
		return m.csvRows(reply.Body)
	}
	tree, err := outbound.DecodeJSON[pms.Tree](reply)
	if err != nil {
		return nil, err
	}
	items, ok := tree.At(m[RowsPath]).Items()
	if !ok {
		return nil, pms.Peer.Lacks("list of units where the settings say it is")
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
	content, _, err := text.Decode(body)
	if err != nil {
		return nil, outbound.Errorf(outbound.Unreadable, "The feed is not text: %s.", err)
	}
	reader := csv.NewReader(strings.NewReader(content))
	firstLine, _, _ := strings.Cut(content, "\n")
	reader.Comma = slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return strings.Count(firstLine, string(a)) - strings.Count(firstLine, string(b))
	})
	headings, err := reader.Read()
	if err != nil {
		return nil, pms.Peer.Lacks("line of CSV headings")
	}
	columns := map[string]int{}
	for _, f := range columnFields {
		if m[f.Key] == "" {
			continue
		}
		columns[f.Key] = slices.IndexFunc(headings, func(h string) bool { return text.Key(h) == text.Key(m[f.Key]) })
		if columns[f.Key] < 0 {
			return nil, outbound.Errorf(outbound.Unreadable, "The feed has no column headed %q.", m[f.Key])
		}
	}
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, outbound.Errorf(outbound.Unreadable, "The feed's row %d is cut off, or does not match its headings.", len(rows)+1)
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
