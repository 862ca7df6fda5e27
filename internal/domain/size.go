package domain

import (
	"regexp"
	"strings"
)

var dimensions = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?)'? ?[x×*] ?(\d+(?:\.\d+)?)'?(?: ?[x×*] ?(\d+(?:\.\d+)?)'?)?$`)

// TidySize returns a size as it is stored, so that 10 X 10 and 10.0×10.0 are both 10x10. Other words stay as typed.
func TidySize(typed string) string { return SizeWith(typed, "x") }

// SizeWith writes a size with a sign between its dimensions, if it is made of them.
func SizeWith(size, sign string) string {
	var sides []string
	for i, side := range dimensions.FindStringSubmatch(size) {
		if strings.Contains(side, ".") {
			side = strings.TrimSuffix(strings.TrimRight(side, "0"), ".")
		}
		if i > 0 && side != "" {
			sides = append(sides, side)
		}
	}
	if sides == nil {
		return size
	}
	return strings.Join(sides, sign)
}
