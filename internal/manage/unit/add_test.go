package unit

import (
	"strings"
	"testing"
)

func TestRanges(t *testing.T) {
	for _, c := range []struct{ first, last, want string }{
		{"Office", "", "Office"},
		{"B109", "B111", "B109 B110 B111"},
		{"B109", "b110", "B109 B110"},
		{"B109", "110", "B109 B110"},
		{"008", "010", "008 009 010"},
		{"2-9a", "2-10a", "2-9a 2-10a"},
		{"", "B2", "Give the unit a name"},
		{"B1", "C5", "differ only in their last number"},
		{"North", "South", "differ only in their last number"},
		{"B5", "B1", "B1 comes before B5"},
		{"1", "999999999", "the most at once is 2,000"},
	} {
		names, err := NewUnits{First: c.first, Last: c.last}.names()
		if got := strings.Join(names, " "); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q to %q gave %q, %v; want %q", c.first, c.last, got, err, c.want)
		}
	}
}
