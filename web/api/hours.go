package api

import (
	"fmt"
	"time"

	"hasp/internal/domain"
)

type hoursData struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

const minutesInDay = 24 * 60

// hoursOf returns the longest stretch of the day in which some of the zones is open, or nil if that is all day.
func hoursOf(zones ...domain.Zone) *hoursData {
	var open [minutesInDay]bool
	for _, z := range zones {
		start, end := minuteOf(z.AccessStart), minuteOf(z.AccessEnd)
		if start == end {
			return nil
		}
		for m := start; m != end; m = (m + 1) % minutesInDay {
			open[m] = true
		}
	}
	var longest, length, end int
	for m := range 2 * minutesInDay { // twice round, for hours that pass midnight
		if length++; !open[m%minutesInDay] {
			length = 0
		} else if length > longest {
			longest, end = length, m+1
		}
	}
	if longest == 0 || longest >= minutesInDay {
		return nil
	}
	return &hoursData{clockOf(end - longest), clockOf(end)}
}

// minuteOf reads a zone's HH:MM. A blank is midnight.
func minuteOf(clock string) int {
	at, _ := time.Parse("15:04", clock)
	return at.Hour()*60 + at.Minute()
}

func clockOf(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60%24, minute%60) }
