package importer_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"hasp/internal/source/spreadsheet/importer"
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
	}
	if err := json.Unmarshal(read("expected.json"), &samples); err != nil || len(samples) == 0 {
		t.Fatalf("%d samples, %v", len(samples), err)
	}
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			preview, err := s.Imports.Import(t.Context(), s.actor, s.request(string(read(name))), importer.Confirmation{})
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
		})
	}
}
