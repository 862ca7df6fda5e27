package importer_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
)

// The samples are invented. Those named after a vendor follow its documented headings.
func TestSamples(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var samples map[string]struct {
		Units   map[string]map[string]string
		Refused []string
		After   string     // a file to import first
		Needs   string     // the flag without which nothing changes
		Tenants [][]string // the units, by tenant
	}
	if err := json.Unmarshal(read("expected.json"), &samples); err != nil || len(samples) == 0 {
		t.Fatalf("%d samples, %v", len(samples), err)
	}
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			if want.After != "" {
				s.load(string(read(want.After)))
			}
			before := s.export(sheet.CSV)
			preview, err := s.Imports.Import(t.Context(), s.actor, s.request(string(read(name))), importer.Confirmation{})
			if want.Needs == "--replace-tenants" {
				if wantCode(t, err, importer.CodeTenantChanges); s.export(sheet.CSV) != before {
					t.Error("it changed the units unconfirmed")
				}
				preview, err = s.load(string(read(name))), nil
			}
			if (err != nil) != (want.Refused != nil) {
				t.Fatalf("got %v", err)
			}
			for _, words := range want.Refused {
				s.wantWords(preview.Problems, words)
			}
			if got := len(s.cells()); got != len(want.Units) {
				t.Errorf("got %d units, want %d", got, len(want.Units))
			}
			var cells []string
			for unit, columns := range want.Units {
				for column, value := range columns {
					cells = append(cells, unit, column, value)
				}
			}
			s.want(cells...)
			if want.Tenants != nil {
				if diff := cmp.Diff(want.Tenants, s.unitsByTenant()); diff != "" {
					t.Error(diff)
				}
			}
			if want.Refused == nil && s.load(string(read(name))).Totals.Changed > 0 {
				t.Error("importing it again changed something")
			}
		})
	}
}

func (s *site) unitsByTenant() (groups [][]string) {
	units, at := s.cells(), map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		id := units[name]["tenant_id"]
		if _, seen := at[id]; !seen {
			at[id], groups = len(groups), append(groups, nil)
		}
		groups[at[id]] = append(groups[at[id]], name)
	}
	return groups
}
