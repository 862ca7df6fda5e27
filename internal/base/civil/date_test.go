package civil_test

import (
	"testing"
	"time"

	"hasp/internal/base/civil"
)

func TestStartIsTheFirstInstantOfTheDay(t *testing.T) {
	for _, c := range []struct{ about, zone, date, want string }{
		{"west of UTC", "America/Denver", "2026-06-16", "2026-06-16T06:00:00Z"},
		{"east of UTC", "Pacific/Auckland", "2026-06-16", "2026-06-15T12:00:00Z"},
		{"midnight skipped in the west", "America/Santiago", "2026-09-06", "2026-09-06T04:00:00Z"},
		{"midnight skipped in the east", "Asia/Beirut", "2026-03-29", "2026-03-28T22:00:00Z"},
		{"midnight repeated in the west", "America/Havana", "2026-11-01", "2026-11-01T04:00:00Z"},
		{"midnight repeated in the east", "Asia/Amman", "2021-10-29", "2021-10-28T21:00:00Z"},
		{"the hour before midnight repeated", "America/Santiago", "2026-04-05", "2026-04-05T04:00:00Z"},
	} {
		t.Run(c.about, func(t *testing.T) {
			zone, err := civil.LoadZone(c.zone)
			if err != nil {
				t.Fatal(err)
			}
			if got := civil.MustParse(c.date).Start(zone).Format(time.RFC3339); got != c.want {
				t.Errorf("starts at %s, want %s", got, c.want)
			}
		})
	}
}

func TestParseRefusesWhatIsNotADay(t *testing.T) {
	for _, s := range []string{"2026-02-30", "2026-2-3", "0000-01-01", "06/15/2026", "2026-06-15T00:00:00Z"} {
		if d, err := civil.Parse(s); err == nil {
			t.Errorf("Parse(%q) = %s, want an error", s, d)
		}
	}
}

func TestArithmeticCrossesLeapDaysAndTheEpoch(t *testing.T) {
	if got := civil.MustParse("2020-02-28").AddDays(2).String(); got != "2020-03-01" {
		t.Errorf("got %s", got)
	}
	if got := civil.MustParse("1970-01-02").DaysSince(civil.MustParse("1969-12-30")); got != 3 {
		t.Errorf("got %d days", got)
	}
	if got := (civil.Date{}).AddDays(5); !got.IsZero() {
		t.Errorf("no date became %s", got)
	}
}

func TestArithmeticStopsAtTheEndOfTheCalendar(t *testing.T) {
	for _, d := range []civil.Date{
		civil.MustParse("9999-12-30").AddDays(1),
		civil.MustParse("9999-12-30").AddDays(3650),
		civil.Of(time.Date(10000, 1, 1, 12, 0, 0, 0, time.UTC), time.UTC),
	} {
		if d.String() != "9999-12-31" {
			t.Errorf("got %s", d)
		}
	}
}

func TestLoadZoneRefusesTheHostsZone(t *testing.T) {
	for _, name := range []string{"", "Local", "Mars/Olympus"} {
		if _, err := civil.LoadZone(name); err == nil {
			t.Errorf("LoadZone(%q) succeeded", name)
		}
	}
}
