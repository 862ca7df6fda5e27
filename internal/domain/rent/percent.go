package rent

import (
	"fmt"
	"strings"

	"hasp/internal/base/money"
)

// Percent is a share, in hundredths of one per cent.
type Percent int64

// Whole is 100%.
const Whole Percent = 100_00

// ParsePercent reads a percentage such as 5, -2.5 or 7.25%.
func ParsePercent(typed string) (Percent, error) {
	hundredths, err := money.Parse(strings.TrimSpace(strings.TrimSuffix(typed, "%")))
	if p := Percent(hundredths.Cents()); err == nil && max(p, -p) <= Whole {
		return p, nil
	}
	return 0, fmt.Errorf("%q is not a percentage of 100 or less: write it like 7.5%%", typed)
}

// Of returns that share of an amount, to the nearest cent.
func (p Percent) Of(amount money.Amount) money.Amount {
	return money.FromCents(nearest(amount.Cents()*int64(p), int64(Whole)))
}

// String writes the percentage as 5% or 7.25%.
func (p Percent) String() string {
	return strings.TrimSuffix(strings.TrimRight(money.FromCents(int64(p)).String(), "0"), ".") + "%"
}

// nearest divides, and rounds a half away from zero.
func nearest(n, by int64) int64 {
	if n < 0 {
		return -nearest(-n, by)
	}
	return (n + by/2) / by
}
