// Package text turns what people type into forms that can be stored, matched and sorted.
package text

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxLength is the most characters that a name or an id may have.
const MaxLength = 255

// Line tidies one line of typed text, and refuses what is too long or cannot be stored.
func Line(typed string, limit int) (string, error) {
	if !utf8.ValidString(typed) {
		return "", errors.New("this is not valid UTF-8 text")
	}
	s := Tidy(typed)
	if strings.ContainsFunc(s, unicode.IsControl) {
		return "", errors.New("this holds a control character")
	}
	if n := utf8.RuneCountInString(s); n > limit {
		return "", fmt.Errorf("this is %d characters long, and the limit is %d", n, limit)
	}
	return s, nil
}

// Tidy trims s and makes each run of white space one space.
func Tidy(s string) string { return strings.Join(strings.Fields(norm.NFC.String(s)), " ") }

// Key is the form in which two names that differ only by case or spacing are equal.
func Key(name string) string { return strings.ToLower(Tidy(name)) }

// Letters that have no decomposition into a base letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "đ", "d", "ð", "d", "ł", "l", "þ", "th", "ı", "i")

// Words splits s into lower-case words with no accents or punctuation: "O'Muñoz" is o, munoz.
func Words(s string) []string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
	return strings.FieldsFunc(plainLetters.Replace(unaccented), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Fold is Words run together: "O'Muñoz" is omunoz and "B-204" is b204.
func Fold(s string) string { return strings.Join(Words(s), "") }

// NameKey is the form in which a person's name is the same in any order: "Sample, Ada" is "ada sample".
func NameKey(name string) string {
	words := Words(name)
	slices.Sort(words)
	return strings.Join(words, " ")
}

// SameName reports whether two people's names have the same words, in any order.
func SameName(a, b string) bool {
	key := NameKey(a)
	return key != "" && key == NameKey(b)
}

// SortKey orders names naturally when compared byte by byte: A2 before A10.
// Each run of digits is written as its length and then its value.
func SortKey(name string) string {
	var key strings.Builder
	for rest := Key(name); rest != ""; {
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		if digits == "" {
			key.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		value := strings.TrimLeft(digits, "0")
		key.WriteString(strconv.Itoa(100 + min(len(value), 99))[1:])
		key.WriteString(value)
		rest = rest[len(digits):]
	}
	return key.String()
}

// Count writes a number with its noun: "1 unit", "3 units".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes n with its thousands grouped.
func Number(n int) string {
	s := strconv.Itoa(n)
	for at := len(s) - 3; at > 0 && s[at-1] != '-'; at -= 3 {
		s = s[:at] + "," + s[at:]
	}
	return s
}

// List joins items as a sentence does: "A1, A2 and A3".
func List(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// OrNil returns nil for empty text, which JSON then writes as null.
func OrNil[T ~string](s T) *T {
	if s == "" {
		return nil
	}
	return &s
}
