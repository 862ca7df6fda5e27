package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/explain"
)

// None stands in for a value that is not set.
const None = "—"

// DateTimeLayout is the form in which a DateTimeField holds its value.
const DateTimeLayout = "2006-01-02T15:04"

// Time writes an instant in a facility's zone, and says which: "Jun 15, 2026, 1:00 pm CDT".
func Time(t time.Time, at domain.Place) string {
	if t.IsZero() {
		return None
	}
	return explain.At(at).Time(t)
}

// Date writes a calendar date as a facility's country does.
func Date(d civil.Date, at domain.Place) string {
	if d.IsZero() {
		return None
	}
	return explain.At(at).Date(d)
}

// Ago writes an instant by its distance from now: "3 hours ago", "in 2 days".
func Ago(now, t time.Time) string {
	const day = 24 * time.Hour
	var span string
	switch distance := now.Sub(t).Abs(); {
	case t.IsZero():
		return "never"
	case distance < time.Minute && t.After(now):
		span = "under a minute"
	case distance < time.Minute:
		return "just now"
	case distance < time.Hour:
		span = text.Count(int(distance/time.Minute), "minute")
	case distance < 2*day:
		span = text.Count(int(distance/time.Hour), "hour")
	case distance < 90*day:
		span = text.Count(int(distance/day), "day")
	case distance < 730*day:
		span = text.Count(int(distance/(30*day)), "month")
	default:
		span = text.Count(int(distance/(365*day)), "year")
	}
	if t.After(now) {
		return "in " + span
	}
	return span + " ago"
}

// Duration writes how long something took.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}

// Money writes an amount in a location's currency.
func Money(at domain.Location, amount money.Amount) string { return at.Currency().Format(amount) }

// Phone writes a stored phone as someone at a location would dial it.
func Phone(at domain.Location, e164 string) string {
	if e164 == "" {
		return None
	}
	return contact.FormatPhone(e164, at.Country)
}

// Capital gives s a capital first letter.
func Capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// Sentence makes a parser's error read as a sentence.
func Sentence(s string) string {
	if s != "" && !strings.ContainsAny(s[len(s)-1:], ".?!") {
		s += "."
	}
	return Capital(s)
}
