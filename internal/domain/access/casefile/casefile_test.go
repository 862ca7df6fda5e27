package casefile_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/domain/access/casefile"
)

type unitAnswer struct {
	Name         string  `json:"name"`
	State        *string `json:"access_state"`
	Reason       *string `json:"access_reason"`
	Step         string  `json:"step"`
	NextChangeAt *string `json:"next_change_at"`
}

var noon = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

func TestBoundaryCases(t *testing.T) {
	cases, err := os.ReadFile("testdata/engine.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(cases) {
		var c struct {
			About string
			Want  []unitAnswer
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.About, func(t *testing.T) {
			var out bytes.Buffer
			if err := casefile.Run(bytes.NewReader(line), &out, noon); err != nil {
				t.Fatal(err)
			}
			var got struct{ Units []unitAnswer }
			if err := json.Unmarshal(out.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.Want, got.Units); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestUnitsWithNoTenantAreJudgedAlone(t *testing.T) {
	var out strings.Builder
	in := `{"policy":{"blanket_delinquency":true},"units":[
		{"has_unit_lock":true,"occupied":true,"balance_due":12.5,"paid_through_date":"2026-01-01"},
		{"has_unit_lock":true,"occupied":true}]}`
	if err := casefile.Run(strings.NewReader(strings.ReplaceAll(in, "\n", "")), &out, noon); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); !strings.Contains(got, `"delinquent"`) || !strings.Contains(got, `"active"`) {
		t.Errorf("got %s", got)
	}
}

func TestABadLineIsNamed(t *testing.T) {
	for line, cause := range map[string]string{
		`{`:                                        "unexpected end",
		`null`:                                     "one JSON object",
		`{"now":"noon"}`:                           "noon",
		`{"policy":{"timezone":"Mars"}}`:           "Mars",
		`{"policy":{"grace_period_days":-1}}`:      "grace_period_days",
		`{"units":[{"occupied":"yes"}]}`:           "occupied",
		`{"units":[{"balance_due":"lots"}]}`:       "lots",
		`{"units":[{"move_in_date":"2026-2-30"}]}`: "2026-2-30",
		`{"units":[{"override":"maybe"}]}`:         "maybe",
	} {
		var out strings.Builder
		err := casefile.Run(strings.NewReader("{}\n\n"+line), &out, noon)
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want line 3 and %q", line, err, cause)
		}
		if out.String() != `{"units":[]}`+"\n" {
			t.Errorf("%s: the good line gave %q", line, out.String())
		}
	}
}
