package text_test

import (
	"strings"
	"testing"

	"hasp/internal/base/text"
)

func TestSortKeyOrdersNaturally(t *testing.T) {
	ordered := []string{"0", "007", "14", "101", "A", "A2", "a2b", "A10", "A10-2", "A10-11", "B1"}
	for i := 1; i < len(ordered); i++ {
		if text.SortKey(ordered[i-1]) >= text.SortKey(ordered[i]) {
			t.Errorf("%s does not sort before %s", ordered[i-1], ordered[i])
		}
	}
}

func TestFoldIsBlindToCaseAccentsAndPunctuation(t *testing.T) {
	for typed, want := range map[string]string{"O’Muñoz": "omunoz", "B-204": "b204", "Søren Groß": "sorengross", "'%_": ""} {
		if got := text.Fold(typed); got != want {
			t.Errorf("Fold(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestSameNameIgnoresOrder(t *testing.T) {
	if !text.SameName("Sample, Ada", "ada sample") || text.SameName("Ada Sample", "Al Sample") || text.SameName("", "") {
		t.Error("names matched wrongly")
	}
}

func TestLine(t *testing.T) {
	if got, err := text.Line("  Unit \t 7\n", 10); got != "Unit 7" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, typed := range []string{"a\x00b", "\xff", strings.Repeat("é", 11)} {
		if _, err := text.Line(typed, 10); err == nil {
			t.Errorf("Line(%q) succeeded", typed)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 units", 1: "1 unit", 1234567: "1,234,567 units", -123: "-123 units"} {
		if got := text.Count(n, "unit"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
