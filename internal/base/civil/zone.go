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
