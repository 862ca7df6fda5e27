package search

import (
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/store"
)

const (
	maxUnitWords = 2 // "B 204"

	// Fewer letters are one away from too many names, and more are not a name.
	minNearLetters, maxNearLetters = 4, 30
	maxSpellings                   = 6
)

// addNameWithUnit reads the first or last words as a unit, and the rest as its tenant.
func (m *matches) addNameWithUnit(s store.Searcher, words []string) {
	for n := min(maxUnitWords, len(words)-1); n > 0 && m.none(); n-- {
		last := len(words) - n
		m.add(s.RentedBy(text.Term(strings.Join(words[:n], "")), words[n:]))
		m.add(s.RentedBy(text.Term(strings.Join(words[last:], "")), words[:last]))
	}
	m.exact = len(m.hits)
}

// addNearNames finds the tenants whose name was typed with one letter wrong, missing, extra or out of place.
func (m *matches) addNearNames(s store.Searcher, words []string) {
	typed := []rune(strings.Join(words, ""))
	if len(typed) < minNearLetters || len(typed) > maxNearLetters {
		return
	}
	gaps := slips(typed)
	if len(words) == 2 { // a middle name comes between the two in one of their orders
		gaps = append(gaps, slips([]rune(words[1]+words[0]))...)
	}
	spellings, err := s.Spellings(gaps, maxSpellings)
	m.add(nil, err)
	for _, spelling := range spellings {
		m.add(s.TenantsBeginning(spelling, m.most+1))
	}
	m.near = len(m.hits) > 0
}

// slips returns each place at which one slip could have been made.
func slips(typed []rune) (gaps []store.Gap) {
	for i := range typed {
		head := string(typed[:i])
		gaps = append(gaps, store.Gap{Head: head, Tail: string(typed[i:])}, store.Gap{Head: head, Tail: string(typed[i+1:])})
		if i > 0 {
			swapped := slices.Clone(typed)
			swapped[i-1], swapped[i] = typed[i], typed[i-1]
			gaps = append(gaps, store.Gap{Head: string(swapped)})
		}
	}
	return gaps
}
