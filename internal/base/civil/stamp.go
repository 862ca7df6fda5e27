package civil

import (
	"fmt"
	"strings"
	"time"
)

// Years outside these are a program's stand-in for "no date", or a mistake.
const firstStampYear, lastStampYear = 1900, 2999

// Stamp is a date or timestamp as a program wrote it, before the facility's zone is known.
// The zero Stamp is no date.
type Stamp struct {
	written   time.Time
	hasTime   bool
	hasOffset bool
}

// ParseStamp reads YYYY-MM-DD, or an ISO 8601 timestamp with or without an offset.
func ParseStamp(s string) (Stamp, error) {
	iso := strings.ToUpper(strings.Replace(s, " ", "T", 1))
	for _, clock := range []string{"", "T15:04:05", "T15:04"} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07"} {
			t, err := time.Parse(time.DateOnly+clock+offset, iso)
			if err != nil || clock == "" && offset != "" {
				continue
			}
			if t.Year() < firstStampYear || t.Year() > lastStampYear {
				return Stamp{}, fmt.Errorf("%q is not between the years %d and %d", s, firstStampYear, lastStampYear)
			}
			return Stamp{written: t, hasTime: clock != "", hasOffset: offset != ""}, nil
		}
	}
	return Stamp{}, fmt.Errorf("%q is not a date: write a real day as YYYY-MM-DD, or a timestamp such as 2026-05-04T09:30:00Z", s)
}

// IsZero reports whether s is no date.
func (s Stamp) IsZero() bool { return s.written.IsZero() }

// HasTime reports whether a time of day was written.
func (s Stamp) HasTime() bool { return s.hasTime }

// Date returns the day that was meant. Programs pad a date with the first or last second of
// the day, in any zone, so only other times are moments to convert to the facility's.
func (s Stamp) Date(zone *time.Location) Date {
	if s.IsZero() {
		return Date{}
	}
	if clock := s.written.Format(time.TimeOnly); !s.hasOffset || clock == "00:00:00" || clock == "23:59:59" {
		zone = s.written.Location()
	}
	return Of(s.written, zone)
}

// Instant returns the moment that was meant: in zone if it had no offset, and the start of a bare date.
func (s Stamp) Instant(zone *time.Location) time.Time {
	t := s.written
	switch {
	case s.IsZero() || s.hasOffset:
		return t.UTC()
	case !s.hasTime:
		return s.Date(zone).Start(zone)
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone).UTC()
}
