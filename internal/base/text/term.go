package text

import (
	"slices"
	"strings"
)

const (
	maxTermLength = 80 // in characters; a database limits the size of a key
	maxNameWords  = 8
)

// Term returns the form in which search stores and looks up a name, an email or an id.
func Term(s string) string {
	folded := []rune(Fold(s))
	return string(folded[:min(len(folded), maxTermLength)])
}

// NameTerms returns a person's name as read from each of its words onwards, wrapping round.
// "Ana O'Muñoz" gives anaomunoz, omunozana and munozanao, so any word, and either order, begins one of them.
func NameTerms(name string) []string {
	words := Words(name)
	terms := make([]string, min(len(words), maxNameWords))
	for i := range terms {
		terms[i] = Term(strings.Join(slices.Concat(words[i:], words[:i]), ""))
	}
	return terms
}

// PhoneTerm returns a phone's digits backwards, so that however much of its end is given is a prefix.
// The mark keeps phones apart from ids.
func PhoneTerm(phone string) string {
	digits := []rune(Term(phone))
	if len(digits) == 0 {
		return ""
	}
	slices.Reverse(digits)
	return "#" + string(digits)
}
