package civil

import (
	"slices"
	"strings"
)

var monthFirstCountries = strings.Fields("US PR GU VI AS MP PH FM MH PW CA PA BZ")

// MonthFirst reports whether a country writes the month before the day.
func MonthFirst(country string) bool { return slices.Contains(monthFirstCountries, country) }
