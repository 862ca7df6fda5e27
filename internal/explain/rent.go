package explain

import (
	"hasp/internal/civil"
	"hasp/internal/rent"
)

var periodWords = map[rent.Period]string{rent.Monthly: "a month", rent.FourWeekly: "every four weeks", rent.Weekly: "a week"}

// Rent writes terms as "$84.00 a month", and no rent as "".
func (v Voice) Rent(terms rent.Terms) string {
	if terms.Period == "" {
		return ""
	}
	return v.Money(terms.Rent) + " " + periodWords[terms.Period]
}

// Day writes a day that is not past as people say it: "tomorrow", "on Saturday", "on Saturday 27 Jun".
func Day(day, today civil.Date) string {
	switch ahead := day.DaysSince(today); {
	case ahead <= 0:
		return "today"
	case ahead == 1:
		return "tomorrow"
	case ahead < 7:
		return day.Format("on Monday")
	case ahead < 180:
		return day.Format("on Monday 2 Jan")
	}
	return day.Format("on 2 Jan 2006")
}
