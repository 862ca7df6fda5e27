package importer_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"hasp/internal/access"
	"hasp/internal/apply"
	"hasp/internal/auth"
	"hasp/internal/exporter"
	"hasp/internal/hardware"
	"hasp/internal/importer"
	"hasp/internal/secret"
	"hasp/internal/sheet"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

const gateSerial = "GATE-1"

// site is an empty US location that has a gate.
type site struct {
	testing.TB
	*importer.Service
	db       *store.DB
	clock    *storetest.Clock
	smith    hardware.Locksmith
	actor    auth.Actor
	location store.Location
}

func newSite(t testing.TB) *site {
	t.Helper()
	s := &site{TB: t, clock: storetest.NewClock(), smith: hardware.NewLocksmith(secret.NewKey())}
	s.db = storetest.Open(t, s.clock.Now)
	s.Service = importer.New(s.db, s.smith)
	s.moveToNewCompany()
	return s
}

func (s *site) moveToNewCompany() {
	s.must(s.db.Write(s.Context(), func(tx *store.Tx) error {
		company := store.Company{Name: "Maple Storage"}
		s.must(tx.InsertCompany(&company))
		s.actor = auth.CommandLine(company.ID)
		s.location = store.Location{CompanyID: company.ID, Name: "Maple Road", Country: "US", Policy: access.DefaultPolicy()}
		s.must(tx.InsertLocation(&s.location, s.actor.Author))
		zone := store.Zone{LocationID: s.location.ID, Name: "Main", IsDefault: true}
		s.must(tx.InsertZone(&zone))
		lock, err := s.smith.FindOrAdd(tx, s.location, gateSerial)
		s.must(err)
		return tx.InsertEntryPoint(&store.EntryPoint{LocationID: s.location.ID, Name: "Gate", Type: store.Gate, LockID: lock.ID, Zones: []store.ZoneID{zone.ID}})
	}))
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) request(content string) importer.Request {
	return importer.Request{Location: s.location, FileName: "roll.csv", Content: []byte(content)}
}

func (s *site) preview(content string) *importer.Preview {
	s.Helper()
	preview, err := s.Preview(s.Context(), s.actor, s.request(content))
	s.must(err)
	return preview
}

// load imports a file, agreeing to whatever it does.
func (s *site) load(content string) *importer.Preview {
	s.Helper()
	preview, err := s.Import(s.Context(), s.actor, s.request(content), importer.Confirmation{ReplaceTenants: true})
	if err != nil && preview != nil {
		s.Log(preview.Problems)
	}
	s.must(err)
	return preview
}

func (s *site) apply(batch apply.Batch) {
	s.Helper()
	batch.Location, batch.Author = s.location.ID, s.actor.Author
	_, err := store.Writing(s.Context(), s.db, func(tx *store.Tx) (*apply.Plan, error) { return apply.RunWhole(tx, batch) })
	s.must(err)
}

func (s *site) export(format sheet.Format) string {
	s.Helper()
	export, err := exporter.Prepare(s.Context(), s.db, s.actor, store.UnitFilter{Location: s.location.ID}, "")
	s.must(err)
	var out bytes.Buffer
	s.must(export.Write(s.Context(), &out, format))
	return out.String()
}

// cells returns the export by unit and column.
func (s *site) cells() map[string]map[string]string {
	s.Helper()
	records, err := csv.NewReader(strings.NewReader(s.export(sheet.CSV))).ReadAll()
	s.must(err)
	units := map[string]map[string]string{}
	for _, record := range records[1:] {
		units[record[0]] = map[string]string{}
		for i, heading := range records[0] {
			units[record[0]][heading] = record[i]
		}
	}
	return units
}

// want checks cells of the export, given as unit, column and value in turn.
func (s *site) want(cells ...string) {
	s.Helper()
	units := s.cells()
	for c := range slices.Chunk(cells, 3) {
		if got, ok := units[c[0]][c[1]]; !ok || got != c[2] {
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
