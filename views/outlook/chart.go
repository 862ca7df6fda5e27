// Package outlook draws the Coming up page.
package outlook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/explain"
	"hasp/internal/report/comingup"
)

// The chart of days has no viewBox: across it is measured in per cent, and down in pixels, so its text never scales.
const (
	barsHeight  = 120 // for the tallest loss and the tallest gain together
	countHeight = 18
	labelHeight = 34
	barShare    = 0.62
)

// dayChart has losses above its axis and gains below, on one scale.
type dayChart struct {
	axis, labels, height int
	columns              []column
}

type column struct {
	comingup.Day
	left, width, middle, barLeft, barWidth string
	up, down                               int
}

func chartOf(days []comingup.Day) dayChart {
	maxLosing, maxGaining := 1, 0
	for _, day := range days {
		maxLosing, maxGaining = max(maxLosing, day.Losing), max(maxGaining, day.Gaining)
	}
	scale := func(n int) int { return max(n*barsHeight/(maxLosing+maxGaining), 2*min(n, 1)) }
	c := dayChart{axis: countHeight + scale(maxLosing)}
	c.labels = c.axis + scale(maxGaining) + countHeight*min(maxGaining, 1)
	c.height = c.labels + labelHeight

	across := func(columns float64) string { return fmt.Sprintf("%.2f%%", columns*100/float64(len(days))) }
	for i, day := range days {
		at := float64(i)
		c.columns = append(c.columns, column{
			day, across(at), across(1), across(at + 0.5), across(at + (1-barShare)/2), across(barShare), scale(day.Losing), scale(day.Gaining),
		})
	}
	return c
}

func (c column) words(format explain.Formatter) string {
	return fmt.Sprintf("%s: %s losing access, %s gaining it", format.Weekday(c.Date), text.Number(c.Losing), text.Number(c.Gaining))
}

// short keeps a count within a narrow column.
func short(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return strconv.Itoa((n+500)/1000) + "k"
}

func peak(trend []comingup.Level) comingup.Level {
	return slices.MaxFunc(trend, func(a, b comingup.Level) int { return a.Denied - b.Denied })
}

// trendLine returns a path in a box as wide as the days and 100 high, with the peak at the top.
func trendLine(trend []comingup.Level) string {
	var path strings.Builder
	top, move := float64(max(peak(trend).Denied, 1)), "M0 "
	for _, level := range trend {
		fmt.Fprintf(&path, "%s%.1fh1", move, 100-100*float64(level.Denied)/top)
		move = "V"
	}
	return path.String()
}

func trendWords(trend []comingup.Level, format explain.Formatter) string {
	first, last, most := trend[0], trend[len(trend)-1], peak(trend)
	if most.Denied == 0 {
		return "No unit has ended a day denied."
	}
	return fmt.Sprintf("%s now, against %s on %s. The most was %s, on %s.",
		text.Number(last.Denied), text.Number(first.Denied), format.Date(first.Date), text.Number(most.Denied), format.Date(most.Date))
}
