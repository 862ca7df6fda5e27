package person

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/text"
)

var (
	titles      = []string{"mr", "mrs", "ms", "miss", "mx", "dr", "rev"}
	generations = []string{"jr", "sr", "ii", "iii", "iv"}
	apostrophes = strings.NewReplacer("'", "", "’", "", "`", "")
)

// NamesAgree reports whether two names can be one person's, in spite of order, case, accents,
// punctuation, initials and middle names. A parent and child who differ by "Jr" do not agree.
func NamesAgree(a, b string) bool {
	if a == b {
		return a != ""
	}
	if text.SameName(a, b) {
		return true
	}
	short, long := nameWords(a), nameWords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) > 0 && strings.Join(short, "") == strings.Join(long, "") {
		return true
	}
	return len(short) >= 2 && abbreviates(short, long)
}

// nameWords returns a name's words with the given name first, if a comma shows which that is.
func nameWords(name string) []string {
	if family, given, ok := strings.Cut(name, ","); ok && !slices.Contains(generations, text.Fold(given)) {
		name = given + " " + family
	}
	words := text.Words(apostrophes.Replace(name))
	if len(words) > 2 && slices.Contains(titles, words[0]) {
		return words[1:]
	}
	return words
}

// abbreviates reports whether short is long with some words cut to initials, and middle ones left out.
func abbreviates(short, long []string) bool {
	rest := slices.Clone(long)
	take := func(fits func(string) bool) bool {
		at := slices.IndexFunc(rest, func(word string) bool { return word != "" && fits(word) })
		if at >= 0 {
			rest[at] = ""
		}
		return at >= 0
	}
	var unmatched []string
	spelledOut := false
	for _, word := range short {
		if take(func(other string) bool { return other == word }) {
			spelledOut = spelledOut || !isInitial(word)
		} else {
			unmatched = append(unmatched, word)
		}
	}
	for _, word := range unmatched {
		if !take(func(other string) bool { return initialOf(word, other) || initialOf(other, word) }) {
			return false
		}
	}
	setsApart := func(word string) bool {
		return slices.Contains(generations, word) || strings.ContainsFunc(word, unicode.IsDigit)
	}
	return spelledOut && (rest[0] == "" || isInitial(rest[0])) && !slices.ContainsFunc(rest, setsApart)
}

func isInitial(word string) bool {
	letter, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsLetter(letter)
}

func initialOf(initial, word string) bool {
	return isInitial(initial) && strings.HasPrefix(word, initial) && !slices.Contains(generations, word)
}
