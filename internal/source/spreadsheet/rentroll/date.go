package rentroll

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	timeOfDay    = regexp.MustCompile(`(?i)(?:T|,? +(?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.? ?m\.?)? ?(?:Z|UTC|GMT|[A-Z]{1,2}[SD]?T)? ?(?:[+-]\d\d(?::?\d\d)?)?$`)
	datePart     = regexp.MustCompile(`[0-9]+|[a-z]+`)
	serialNumber = regexp.MustCompile(`^[2-7]\d{4}(?:[.,]\d+)?$`) // 1954 to 2119
	zeroDate     = regexp.MustCompile(`^(?:0|0+[-/.]0+[-/.]0+|0?1/0?0/(?:19)?00)$`)
	fillerWord   = whole(`st|nd|rd|th|er|of|the|de|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?`)

	// Any start of three letters or more names a month, if it fits no other.
	monthNames = [12][]string{
		{"january", "januar", "enero", "janvier", "januari"},
		{"february", "februar", "febrero", "fevrier", "februari"},
		{"march", "marz", "mrz", "marzo", "mars", "maart"},
		{"april", "abril", "avril"},
		{"may", "mai", "mayo", "mei"},
		{"june", "juni", "junio", "juin"},
		{"july", "juli", "julio", "juillet"},
		{"august", "agosto", "aout", "augustus"},
		{"september", "septiembre", "septembre"},
		{"october", "oktober", "octubre", "octobre"},
		{"november", "noviembre", "novembre"},
		{"december", "dezember", "diciembre", "decembre"}, //nolint:misspell // French
	}
)

// centuryPivot puts two-digit years between 1970 and 2069.
const centuryPivot = 70

// writtenDate is a date cut into its three parts, before their order is known.
type writtenDate struct {
	parts  [3]string
	order  DateOrder // set if the spelling allows only one
	serial bool      // it was a spreadsheet's count of days
}

// splitDate accepts 2026-04-30, 4/30/26, 30.04.2026, Apr 30, 2026, 30-Apr-26, 20260430 and 46142,
// with or without a weekday and a time. The day is the one written: a time never moves it.
func splitDate(typed string) (d writtenDate, ok bool) {
	if len(typed) > maxHeadingLength {
		return d, false
	}
	s := timeOfDay.ReplaceAllString(text.Tidy(typed), "")
	if serialNumber.MatchString(s) {
		serial, _ := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
		s, d.serial = sheet.SerialDate(serial, false).String(), true
	}
	parts := slices.DeleteFunc(datePart.FindAllString(strings.Join(text.Words(s), " "), -1), fillerWord.MatchString)
	if len(parts) == 1 && len(parts[0]) == len("20260430") {
		parts = []string{parts[0][:4], parts[0][4:6], parts[0][6:]}
	}
	if len(parts) != 3 || strings.Contains(s, ":") {
		return d, false
	}
	for i, order := range []DateOrder{MonthFirst, DayFirst} {
		if month := monthNamed(parts[i]); month > 0 && d.order == "" {
			parts[i], d.order = strconv.Itoa(month), order
		}
	}
	if len(parts[0]) == len("2026") {
		d.order = YearFirst
	}
	d.parts = [3]string(parts)
	return d, true
}

func (r *reader) splitDate(typed string) (d writtenDate, ok bool) {
	if d, ok = r.dates[typed]; !ok {
		if d, ok = splitDate(typed); ok {
			r.dates[typed] = d
		}
	}
	return d, ok
}

func monthNamed(word string) (month int) {
	if len(word) < 3 || hasDigit(word) {
		return 0
	}
	for i, names := range monthNames {
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, word) }) {
			if month > 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// arranged returns the year, month and day, as written.
func (d writtenDate) arranged(order DateOrder) (year, month, day string) {
	if d.order != "" {
		order = d.order
	}
	switch order {
	case YearFirst:
		return d.parts[0], d.parts[1], d.parts[2]
	case DayFirst:
		return d.parts[2], d.parts[1], d.parts[0]
	default:
		return d.parts[2], d.parts[0], d.parts[1]
	}
}

// in returns the day that the parts make in this order, if they make one.
func (d writtenDate) in(order DateOrder) (civil.Date, bool) {
	y, m, dd := d.arranged(order)
	if len(y) != 2 && len(y) != 4 || len(m) > 2 || len(dd) > 2 || hasLetter(y+m+dd) {
		return civil.Date{}, false
	}
	year, _ := strconv.Atoi(y)
	month, _ := strconv.Atoi(m)
	day, _ := strconv.Atoi(dd)
	if len(y) == 2 {
		year += 1900 + 100*count(year < centuryPivot)
	}
	return civil.New(year, time.Month(month), day)
}

// The years outside which a date is more likely a slip than meant.
const (
	earliestYear = 1950
	latestYear   = 2200
)

func (l Locale) inWords(d civil.Date) string {
	if civil.MonthFirst(l.Country) {
		return d.Format("January 2, 2006")
	}
	return d.Format("2 January 2006")
}

func (r *reader) date(row sheet.Row, c *Column) civil.Date {
	typed := row.At(c.Index).Text
	if isBlank(typed) || zeroDate.MatchString(typed) {
		return civil.Date{}
	}
	written, ok := r.splitDate(typed)
	if !ok {
		r.problem(row, c, "This is not a date. Write the day, month and year, as in 2026-04-30.")
		return civil.Date{}
	}
	date, ok := written.in(c.order)
	if !ok {
		r.refuseDate(row, c, written)
		return civil.Date{}
	}
	writtenYear, _, _ := written.arranged(c.order)
	switch year, _, _ := date.Parts(); {
	case slices.Contains(nullDates, date.String()):
		r.warn(row, c, "Programs write this where there is no date, so none was read.")
		return civil.Date{}
	case year < earliestYear || year > latestYear && year != 9999 || len(writtenYear) == 2 && year < 2000:
		r.warn(row, c, "This was read as %s. Check the year.", r.inWords(date))
	case written.serial:
		r.note("Numbers under %q were read as spreadsheet dates, counted from 1900.", c.Heading)
	}
	return date
}

// nullDates are day zero in .NET, SQL Server and Excel.
var nullDates = []string{"0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01"}

func (r *reader) refuseDate(row sheet.Row, c *Column, written writtenDate) {
	for _, other := range []DateOrder{MonthFirst, DayFirst} {
		if _, ok := written.in(other); ok {
			r.problem(row, c, "This date is %s, but the column is read %s. Write all its dates in one order.", labelOf(DateOrders, other), labelOf(DateOrders, c.order))
			return
		}
	}
	r.problem(row, c, "The calendar has no such day.")
}
