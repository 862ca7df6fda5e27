package money

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/text"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
)

// Currency writes amounts for people to read.
type Currency struct {
	Symbol string
	Code   string // such as USD
}

var currencies sync.Map // country → Currency

// CurrencyOf returns the currency of a country, given as its two-letter code.
func CurrencyOf(country string) Currency {
	if c, ok := currencies.Load(country); ok {
		return c.(Currency)
	}
	region, err := language.ParseRegion(country)
	if err != nil {
		return Currency{}
	}
	unit, ok := currency.FromRegion(region)
	if !ok {
		return Currency{}
	}
	c := Currency{Symbol: fmt.Sprint(currency.NarrowSymbol(unit)), Code: unit.String()}
	currencies.Store(country, c)
	return c
}

// Format writes an amount such as $1,250.00 or -$25.00.
func (c Currency) Format(a Amount) string {
	var b strings.Builder
	cents := a.Cents()
	if cents < 0 {
		b.WriteByte('-')
		cents = -cents
	}
	b.WriteString(c.Symbol)
	if last, _ := utf8.DecodeLastRuneInString(c.Symbol); unicode.IsLetter(last) {
		b.WriteRune('\u00a0')
	}
	b.WriteString(text.Number(int(cents / 100)))
	b.Write([]byte{'.', byte('0' + cents/10%10), byte('0' + cents%10)})
	return b.String()
}
