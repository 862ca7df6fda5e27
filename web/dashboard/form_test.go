package dashboard

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/civil"
)

func TestDateTimeIsReadOnTheFacilitysClocks(t *testing.T) {
	chicago, err := civil.LoadZone("America/Chicago")
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"2026-06-15T18:00":    "2026-06-15T23:00:00Z",
		"2026-01-15 18:00:30": "2026-01-16T00:00:30Z",
		"2026-06-15 9:05":     "2026-06-15T14:05:00Z",
		"2026-03-08T02:30":    "no such time",
		"tomorrow":            "not a date and time",
	} {
		f := &form{Values: url.Values{"until": {typed}}}
		got := f.dateTime("until", chicago).UTC().Format(time.RFC3339)
		if f.err() != nil {
			got = f.err().Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q reads as %q, want %q", typed, got, want)
		}
	}
}
