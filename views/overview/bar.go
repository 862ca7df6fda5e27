// Package overview draws the first page: a table of many locations, or the day at one.
package overview

import (
	"fmt"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/views/unit"
)

// segment is one state's share of a bar, in percentages of its width.
type segment struct {
	state    access.State
	x, width string
}

func segments(counts domain.Counts) []segment {
	percent := func(n int) string { return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(counts.Total())) }
	var shares []segment
	before := 0
	for _, state := range unit.ListedStates {
		if n := counts.State(state); n > 0 {
			shares = append(shares, segment{state, percent(before), percent(n)})
			before += n
		}
	}
	return shares
}

// describe is the bar's text equivalent.
func describe(counts domain.Counts) string {
	parts := make([]string, len(unit.ListedStates))
	for i, state := range unit.ListedStates {
		parts[i] = explain.State(state) + ": " + text.Number(counts.State(state))
	}
	return strings.Join(parts, ", ")
}
