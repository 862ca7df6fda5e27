package money

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// DecimalMark is the character before the cents.
type DecimalMark byte

// The marks in use. The other one of the pair, a space or an apostrophe groups thousands.
const (
	Point DecimalMark = '.'
	Comma DecimalMark = ','
)

var (
	currencyMark = regexp.MustCompile(`(?i)(?:US|CA|AU|NZ|MX|C|A|R)?\p{Sc}|DOLLARS?|EUROS?|POUNDS?|USD|CAD|AUD|NZD|GBP|EUR|CHF|MXN|ZAR|SEK|NOK|DKK|PLN|kr\.?`)
	typedNumber  = map[DecimalMark]*regexp.Regexp{
		Point: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.(\d*))?$`),
		Comma: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d*))?$`),
	}
	ungroup = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

// ParseTyped reads money as people type it: $1,250.00, (25.00), 25.00-, 25.00 CR.
// Groups must be whole thousands, so 12,50 is refused under Point and never read as 1250.
func ParseTyped(typed string, mark DecimalMark) (Amount, error) {
	plain, ok := Plain(typed, mark)
	if !ok {
		return Amount{}, fmt.Errorf("%q is not an amount of money: write it like 1250%c00", typed, mark)
	}
	a, err := Parse(plain)
	if err != nil {
		return Amount{}, fmt.Errorf("%q must be in whole cents and under 100 million", typed)
	}
	return a, nil
}

// Plain respells typed money as a plain number, with all of its decimals.
func Plain(typed string, mark DecimalMark) (string, bool) {
	s := strings.Map(plainRune, typed)
	if at := currencyMark.FindStringIndex(s); at != nil {
		if before, after := s[:at[0]], s[at[1]:]; !hasDigit(before) || !hasDigit(after) {
			s = before + after
		}
	}
	s, negative := cutSign(strings.TrimSpace(s))
	parts := typedNumber[mark].FindStringSubmatch(strings.TrimSpace(s))
	if parts == nil || parts[1]+parts[2] == "" {
		return "", false
	}
	plain := "0" + ungroup.Replace(parts[1]) + "." + parts[2]
	if negative {
		plain = "-" + plain
	}
	return plain, true
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

func plainRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case '！' <= r && r <= '～': // full-width forms, from East Asian keyboards
		r -= '！' - '!'
	}
	return unicode.ToUpper(r)
}

func cutSign(s string) (rest string, negative bool) {
	for _, sign := range [...]struct{ before, after string }{{"(", ")"}, {"-", ""}, {"", "-"}, {"", "CR"}} {
		if inner, ok := strings.CutPrefix(s, sign.before); ok {
			if inner, ok = strings.CutSuffix(inner, sign.after); ok {
				return inner, true
			}
		}
	}
	return strings.TrimSuffix(strings.TrimPrefix(s, "+"), "DR"), false
}
