package sheet

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"hasp/internal/base/civil"
)

// numberFormat is as much of a cell's display format as changes what its number means.
type numberFormat struct {
	date   bool
	prefix string // "A-" in "A-"000
	digits int    // 3 in "A-"000, which shows 7 as A-007
}

var (
	// The exponent is kept short because the decimal package would expand 1e999999999.
	storedNumber  = regexp.MustCompile(`^-?(\d{1,30}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,2})?$`)
	formatLiteral = regexp.MustCompile(`"[^"]*"|\\.|\[[^\]]*\]|[_*].|(?i:general)`)
	paddedFormat  = regexp.MustCompile(`^((?:"[^"]{0,20}"|\\.){0,10})(0{1,20})$`)
	unquote       = strings.NewReplacer(`"`, "", `\`, "")

	// Day 0 of each date system. The first is right from March 1900, past the leap day that Excel invents.
	epoch1900 = civil.MustParse("1899-12-30")
	epoch1904 = civil.MustParse("1904-01-01")
)

const (
	lastSerial = 2_958_465 // 9999-12-31
	// Spreadsheets keep 15 significant digits; any more are noise from binary arithmetic.
	significantDigits = 15
)

func builtInFormat(n int) numberFormat {
	return numberFormat{date: 14 <= n && n <= 17 || n == 22 || 27 <= n && n <= 31 || 34 <= n && n <= 36 || 50 <= n && n <= 58}
}

func customFormat(code string) numberFormat {
	if parts := paddedFormat.FindStringSubmatch(code); parts != nil {
		return numberFormat{prefix: unquote.Replace(parts[1]), digits: len(parts[2])}
	}
	return numberFormat{date: strings.ContainsAny(formatLiteral.ReplaceAllString(code, ""), "dDyY")}
}

func (f numberFormat) cell(stored string, from1904 bool) Cell {
	stored = strings.TrimSpace(stored)
	if !storedNumber.MatchString(stored) {
		return Cell{textCell(stored).Text, Broken}
	}
	n, err := decimal.NewFromString(stored)
	if err != nil {
		return Cell{stored, Broken}
	}
	if excess := int32(n.NumDigits() - significantDigits); excess > 0 && n.Exponent() < 0 {
		n = n.Round(max(0, -n.Exponent()-excess))
	}
	plain := n.String()
	switch {
	case n.IsNegative():
	case f.date && n.LessThan(decimal.NewFromInt(lastSerial+1)):
		return Cell{SerialDate(n.InexactFloat64(), from1904).String(), Date}
	case n.IsInteger() && (f.prefix != "" || len(plain) < f.digits):
		return Cell{Text: f.prefix + strings.Repeat("0", max(0, f.digits-len(plain))) + plain}
	}
	return Cell{plain, Number}
}

// SerialDate returns the day that a spreadsheet keeps as this number. Old Mac workbooks count from 1904.
// The time is rounded to the second, as a spreadsheet shows it, so a hair before midnight is the next day.
func SerialDate(serial float64, from1904 bool) civil.Date {
	const secondsInDay = 24 * 60 * 60
	days := min(int(math.Round(serial*secondsInDay))/secondsInDay, lastSerial)
	if from1904 && days > 0 {
		return epoch1904.AddDays(days)
	}
	return epoch1900.AddDays(days)
}

// isoDate is SerialDate for the workbooks that keep a date as text.
func isoDate(stored string) Cell {
	if at, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(stored, "Z")); err == nil {
		return Cell{at.Round(time.Second).Format(time.DateOnly), Date}
	}
	day, _, _ := strings.Cut(stored, "T")
	return Cell{textCell(day).Text, Date}
}
