package civil_test

import (
	"testing"
	"time"

	"hasp/internal/base/civil"
)

func TestStamp(t *testing.T) {
	for _, c := range []struct{ written, zone, date, instant string }{
		{"2026-05-04", "America/Chicago", "2026-05-04", "2026-05-04T05:00:00Z"},
		{"2026-05-04 21:30:00", "America/Chicago", "2026-05-04", "2026-05-05T02:30:00Z"},
		{"2026-05-05T02:30:00Z", "America/Chicago", "2026-05-04", "2026-05-05T02:30:00Z"},
		{"2026-05-05T00:00:00.000Z", "America/Chicago", "2026-05-05", "2026-05-05T00:00:00Z"},
		{"2026-05-05T00:00:01Z", "America/Chicago", "2026-05-04", "2026-05-05T00:00:01Z"},
		{"2026-05-31T23:59:59Z", "Pacific/Auckland", "2026-05-31", "2026-05-31T23:59:59Z"},
		{"2026-05-31T23:59:58Z", "Pacific/Auckland", "2026-06-01", "2026-05-31T23:59:58Z"},
		{"2026-05-05T00:00:00+0900", "America/Chicago", "2026-05-05", "2026-05-04T15:00:00Z"},
		{"2026-05-05T08:15+09", "America/Chicago", "2026-05-04", "2026-05-04T23:15:00Z"},
	} {
		zone, err := civil.LoadZone(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		s, err := civil.ParseStamp(c.written)
		if date, instant := s.Date(zone).String(), s.Instant(zone).UTC().Format(time.RFC3339); err != nil || date != c.date || instant != c.instant {
			t.Errorf("%s in %s = %s, %s, %v; want %s, %s", c.written, c.zone, date, instant, err, c.date, c.instant)
		}
	}
	for _, bad := range []string{"", "2026-02-30", "05/04/2026", "2026-05-04Z", "2026-05-04T25:00:00Z", "0001-01-01", "9999-12-31T23:00:00-12:00"} {
		if _, err := civil.ParseStamp(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
