package money_test

import (
	"testing"

	"hasp/internal/base/money"
)

func TestOnlyACountrysOwnSignIsTaken(t *testing.T) {
	for country, c := range map[string]struct{ own, foreign []string }{
		"US": {[]string{"12", "$12", "US$12", "12 usd", "12 dollars", "($12)", "12 CR"}, []string{"£12", "€12", "12 EUR", "C$12", "12 pounds", "R$12"}},
		"GB": {[]string{"£12", "12 GBP", "12 pounds"}, []string{"$12", "12 euros"}},
		"CA": {[]string{"$12", "C$12", "12 CAD"}, []string{"US$12", "12 USD"}},
		"SE": {[]string{"12 kr", "12 kr.", "SEK 12"}, []string{"12 NOK"}},
	} {
		for _, typed := range c.own {
			if err := money.CurrencyOf(country).CheckSign(typed); err != nil {
				t.Errorf("in %s: %v", country, err)
			}
		}
		for _, typed := range c.foreign {
			if money.CurrencyOf(country).CheckSign(typed) == nil {
				t.Errorf("in %s, %q was taken", country, typed)
			}
		}
	}
}
