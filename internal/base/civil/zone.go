package civil

import (
	"fmt"
	"sync"
	"time"
)

var zones sync.Map // name → *time.Location; loading one parses a file

// LoadZone returns the IANA timezone of that name.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	// "" and "Local" load, but would tie decisions to the host's settings.
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%q is not a timezone: use a name such as America/Chicago", name)
	}
	shared, _ := zones.LoadOrStore(name, zone)
	return shared.(*time.Location), nil
}

// SameClocks reports whether two zones show the same time throughout the year after from.
func SameClocks(a, b *time.Location, from time.Time) bool {
	for day := range 366 {
		at := from.AddDate(0, 0, day)
		_, inA := at.In(a).Zone()
		if _, inB := at.In(b).Zone(); inA != inB {
			return false
		}
	}
	return true
}
