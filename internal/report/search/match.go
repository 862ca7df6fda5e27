package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/store"
)

// MaxMatches bounds a search. Past it, the person is asked to type more.
const MaxMatches = 250

const (
	minPrefix = 2
	maxWords  = 6

	minPhoneDigits   = 4
	localPhoneDigits = 7  // a number any longer may begin with a zero that is only dialled
	maxPhoneDigits   = 10 // any before these are the country's code, or a prefix for dialling it
)

// matches is what a search has found so far, the likeliest first.
type matches struct {
	most  int
	hits  []store.Hit
	exact int  // how many of the first hits are the very thing that was typed
	near  bool // nothing matched, so the hits are names one letter away
	cut   bool // there may be more
	err   error
}

func (m *matches) add(hits []store.Hit, err error) {
	if err != nil {
		m.err = err
	}
	m.cut = m.cut || len(hits) > m.most
	for _, hit := range hits {
		switch {
		case slices.Contains(m.hits, hit):
		case len(m.hits) == m.most:
			m.cut = true
		default:
			m.hits = append(m.hits, hit)
		}
	}
}

func (m *matches) none() bool { return len(m.hits) == 0 && m.err == nil }

// match tries what was typed as each thing that it could be, and keeps the first few hits.
func match(s store.Searcher, typed string, most int) matches {
	m, limit := matches{most: most}, most+1
	term, words := text.Term(typed), text.Words(typed)
	if term == "" {
		return m
	}
	m.add(s.Exactly(term, limit))
	m.exact = len(m.hits)
	if ending := phoneEnding(typed); ending != "" {
		m.add(s.Beginning(text.PhoneTerm(ending), limit))
		if len(ending) >= localPhoneDigits {
			m.exact = len(m.hits)
		}
	}
	if utf8.RuneCountInString(term) >= minPrefix {
		m.add(s.Beginning(term, limit))
	}
	if len(words) > maxWords {
		return m
	}
	onlyLetters := !strings.ContainsAny(typed, "@0123456789")
	if len(words) > 1 && !m.cut && onlyLetters {
		hits, cut, err := s.Named(words)
		m.add(hits, err)
		m.cut = m.cut || cut
	}
	if at := slices.Index(words, "unit"); m.none() && at >= 0 {
		return match(s, strings.Join(slices.Delete(words, at, at+1), " "), most)
	}
	if m.none() {
		m.addNameWithUnit(s, words)
	}
	if m.none() && onlyLetters {
		m.addNearNames(s, words)
	}
	return m
}

// phoneEnding returns the digits that a stored phone must end with, or "" if this is not a phone.
// It needs no country, because one search spans locations in several.
func phoneEnding(typed string) string {
	if strings.HasPrefix(typed, "+") {
		if whole, err := contact.ParsePhone(typed, ""); err == nil {
			return whole
		}
	}
	number, extension, _ := strings.Cut(strings.Replace(text.Fold(typed), "ext", "x", 1), "x")
	if len(number) < minPhoneDigits || strings.ContainsFunc(number+extension, unicode.IsLetter) {
		return ""
	}
	if len(number) <= localPhoneDigits {
		return number
	}
	number = number[max(len(number)-maxPhoneDigits, 0):]
	return strings.TrimPrefix(number, "0")
}
