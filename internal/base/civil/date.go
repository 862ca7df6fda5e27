// Package civil holds calendar dates, which have no time of day and no zone.
package civil

import (
	"database/sql/driver"
	"fmt"
	"time"

	// A facility's zone must load on a host that has no zone files.
	_ "time/tzdata"
)

// Date is a day on the calendar. The zero Date means "no date".
type Date struct {
	day int32 // 1 is 0001-01-01
}

const (
	secondsPerDay = 24 * 60 * 60
	unixEpochDay  = 719163
	lastDay       = 3652059 // 9999-12-31, which rent rolls write to mean "for good"; a later day could not be read back
)

// New returns the given day, or false when the calendar has no such day.
func New(year int, month time.Month, day int) (Date, bool) {
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if y, m, d := t.Date(); y != year || m != month || d != day || year < 1 || year > 9999 {
		return Date{}, false
	}
	return Of(t, time.UTC), true
}

// Of returns the date that a calendar in zone shows at t.
func Of(t time.Time, zone *time.Location) Date {
	_, offset := t.In(zone).Zone()
	seconds := t.Unix() + int64(offset) + unixEpochDay*secondsPerDay
	return Date{int32(min(seconds/secondsPerDay, lastDay))}
}

// Parse reads YYYY-MM-DD. The empty string is the zero Date.
func Parse(s string) (Date, error) {
	if s == "" {
		return Date{}, nil
	}
	t, err := time.Parse(time.DateOnly, s)
	if err != nil || t.Year() < 1 {
		return Date{}, fmt.Errorf("%q is not a date: write a real day as YYYY-MM-DD", s)
	}
	return Of(t, time.UTC), nil
}

// MustParse is Parse for dates written in the source.
func MustParse(s string) Date {
	d, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return d
}

// IsZero reports whether d is "no date".
func (d Date) IsZero() bool { return d.day == 0 }

// AddDays returns the date n days later, stopping at either end of the calendar. No date stays no date.
func (d Date) AddDays(n int) Date {
	if d.IsZero() {
		return d
	}
	return Date{min(max(1, d.day+int32(n)), lastDay)}
}

// DaysSince returns how many days d comes after earlier.
func (d Date) DaysSince(earlier Date) int { return int(d.day - earlier.day) }

// After reports whether d is later than other. No date is earlier than every date.
func (d Date) After(other Date) bool { return d.day > other.day }

// Before reports whether d is earlier than other.
func (d Date) Before(other Date) bool { return d.day < other.day }

// Equal reports whether d and other are the same day.
func (d Date) Equal(other Date) bool { return d == other }

// Parts returns the year, month and day.
func (d Date) Parts() (int, time.Month, int) { return d.utc().Date() }

// Start returns the first instant of the day in zone. Where daylight saving
// skips or repeats midnight, time.Date alone gives the wrong one.
func (d Date) Start(zone *time.Location) time.Time {
	year, month, day := d.Parts()
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if Of(t, zone).Before(d) {
		_, skipEnds := t.ZoneBounds()
		return skipEnds.UTC()
	}
	if before := t.Add(-time.Second); Of(before, zone) == d {
		_, offset := before.Zone()
		return d.utc().Add(-time.Duration(offset) * time.Second)
	}
	return t.UTC()
}

// Format writes the date with a time package layout, or "" for no date.
func (d Date) Format(layout string) string {
	if d.IsZero() {
		return ""
	}
	return d.utc().Format(layout)
}

// String writes YYYY-MM-DD, or "" for no date.
func (d Date) String() string { return d.Format(time.DateOnly) }

func (d Date) utc() time.Time {
	return time.Unix(int64(d.day-unixEpochDay)*secondsPerDay, 0).UTC()
}

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}

// Value stores the date as ISO text, and no date as NULL.
func (d Date) Value() (driver.Value, error) {
	if d.IsZero() {
		return nil, nil
	}
	return d.String(), nil
}

// Scan reads what Value stored.
func (d *Date) Scan(src any) (err error) {
	switch s := src.(type) {
	case nil:
		*d = Date{}
	case string:
		*d, err = Parse(s)
	default:
		err = fmt.Errorf("a date is stored as text, not %T", src)
	}
	return err
}
