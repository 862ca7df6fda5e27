package demo

import (
	"cmp"
	"fmt"
	"strconv"

	"hasp/internal/domain"
	"hasp/internal/manage/location"
)

// blueprint describes one invented facility.
type blueprint struct {
	number   int
	name     string
	country  string
	timezone string
	source   domain.Source
	units    int
	troubled bool // several of its tenants have paid, and are still in auction
}

const graceDays = 5

var featured = []blueprint{
	{name: "Maple Road", country: "US", timezone: "America/Chicago", units: 140},
	{name: "Harbor Point", country: "US", timezone: "America/Los_Angeles", units: 220, source: domain.Source{Type: domain.Push, Identifier: "Demo partner"}},
	{name: "Canal Wharf", country: "GB", timezone: "Europe/London", units: 85},
	{name: "Juniper Park", country: "US", timezone: "America/Denver", units: 96}, // see Fakes.Open
}

var timezones = []string{"America/New_York", "America/Chicago", "America/Denver", "America/Phoenix", "America/Los_Angeles"}

func (s Size) blueprints() []blueprint {
	blueprints := make([]blueprint, cmp.Or(s.Locations, len(featured)))
	for i := range blueprints {
		b := blueprint{name: fmt.Sprintf("%s Street %d", lastNames[i%len(lastNames)], i+1), country: "US", timezone: timezones[i%len(timezones)], units: 70 + i*47%130}
		b.troubled = i == len(blueprints)-1
		if i < len(featured) {
			b = featured[i]
		}
		b.number, b.units = i, cmp.Or(s.Units, b.units)
		blueprints[i] = b
	}
	return blueprints
}

func (b blueprint) newLocation() location.NewLocation {
	grace := graceDays
	if b.number%9 == 8 { // so that a large company has policies to bring into line
		grace = 10
	}
	return location.NewLocation{
		Details: location.Details{Name: b.name, Country: b.country, Code: fmt.Sprintf("L%03d", b.number+1)},
		Gate:    "Main gate",
		Policy: location.PolicyText{
			"timezone": b.timezone, "grace_period_days": strconv.Itoa(grace), "balance_threshold": "10", "blanket_delinquency": "true",
		},
	}
}
