package importer_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/exporter"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
	"hasp/internal/store"
)

// site is an empty US location that has a gate.
type site struct {
	testing.TB
	*apptest.Install
	company  domain.Company
	actor    permission.Actor
	location domain.Location
}

func newSite(t testing.TB) *site {
	t.Helper()
	s := &site{TB: t, Install: apptest.Open(t)}
	s.company = s.Company("Maple Storage")
	s.actor = permission.CommandLine(s.company.ID)
	s.location = s.Location(s.company, "Maple Road")
	return s
}

func (s *site) request(content string) importer.Request {
	return importer.Request{Location: s.location, FileName: "roll.csv", Content: []byte(content)}
}

func (s *site) preview(content string) *importer.Preview {
	s.Helper()
	preview, err := s.Imports.Preview(s.Context(), s.actor, s.request(content))
	s.Must(err)
	return preview
}

// load imports a file, agreeing to whatever it does.
func (s *site) load(content string) *importer.Preview {
	s.Helper()
	preview, err := s.Imports.Import(s.Context(), s.actor, s.request(content), importer.Confirmation{ReplaceTenants: true})
	if err != nil && preview != nil {
		s.Log(preview.Problems)
	}
	s.Must(err)
	return preview
}

func (s *site) apply(batch apply.Batch) {
	s.Helper()
	batch.Location, batch.Author = s.location.ID, s.actor.Author
	_, err := store.Writing(s.Context(), s.DB, func(tx *store.Tx) (*apply.Plan, error) { return apply.RunWhole(tx, batch) })
	s.Must(err)
}

func (s *site) export(format sheet.Format) string {
	s.Helper()
	export, err := exporter.Prepare(s.Context(), s.DB, s.actor, s.location, domain.UnitFilter{}, domain.ByName)
	s.Must(err)
	var out bytes.Buffer
	s.Must(export.Write(s.Context(), &out, format))
	return out.String()
}

// cells returns the export by unit and column.
func (s *site) cells() map[string]map[string]string {
	s.Helper()
	records, err := csv.NewReader(strings.NewReader(s.export(sheet.CSV))).ReadAll()
	s.Must(err)
	byUnit := map[string]map[string]string{}
	for _, record := range records[1:] {
		byUnit[record[0]] = map[string]string{}
		for i, heading := range records[0] {
			byUnit[record[0]][heading] = record[i]
		}
	}
	return byUnit
}

// want checks cells of the export, given as unit, column and value in turn.
func (s *site) want(cells ...string) {
	s.Helper()
	byUnit := s.cells()
	for c := range slices.Chunk(cells, 3) {
		if got, ok := byUnit[c[0]][c[1]]; !ok || got != c[2] {
			s.Errorf("%s of %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func (s *site) wantWords(said any, words string) {
	s.Helper()
	if !strings.Contains(fmt.Sprint(said), words) {
		s.Errorf("got %v, want %q", said, words)
	}
}
