package money

import (
	"fmt"
	"strings"
)

// spellings gives the symbol or code that another way of writing a currency stands for.
var spellings = map[string]string{
	"DOLLAR": "$", "DOLLARS": "$", "EURO": "€", "EUROS": "€", "POUND": "£", "POUNDS": "£", "KR.": "KR", "￡": "£", "￥": "¥",
	"US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "MX$": "MXN",
}

// CheckSign refuses typed money that names another currency. The zero Currency takes any.
func (c Currency) CheckSign(typed string) error {
	sign := currencyMark.FindString(strings.Map(plainRune, typed))
	if usual, ok := spellings[sign]; ok {
		sign = usual
	}
	if sign == "" || c.Code == "" || sign == c.Code || strings.EqualFold(sign, c.Symbol) {
		return nil
	}
	return fmt.Errorf("%q is in another currency: money here is in %s, and Hasp converts nothing", typed, c.Code)
}
