// Package contact reads phones and emails in their usual spellings and gives each one stored form.
package contact

import (
	"fmt"
	"maps"
	"net/mail"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

const maxEmailLength = 254

// ParsePhone returns a phone in E.164. A number with no country code is read as
// one in country. A blank phone is "".
func ParsePhone(typed, country string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", nil
	}
	number, err := phonenumbers.Parse(typed, country)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		// Bare digits may begin with another country's code.
		number, err = phonenumbers.Parse("+"+typed, country)
		if err != nil || !phonenumbers.IsValidNumber(number) {
			return "", fmt.Errorf("%q is not a whole phone number: include the area code", typed)
		}
	}
	return phonenumbers.Format(number, phonenumbers.E164), nil
}

// FormatPhone writes a stored phone as someone in country would dial it.
func FormatPhone(e164, country string) string {
	number, err := phonenumbers.Parse(e164, country)
	if err != nil {
		return e164
	}
	if int(number.GetCountryCode()) == phonenumbers.GetCountryCodeForRegion(country) {
		return phonenumbers.Format(number, phonenumbers.NATIONAL)
	}
	return phonenumbers.Format(number, phonenumbers.INTERNATIONAL)
}

// ParseEmail returns an email address in lower case. A blank one is "".
func ParseEmail(typed string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(typed))
	if email == "" {
		return "", nil
	}
	address, err := mail.ParseAddress(email)
	if err != nil || address.Address != email || len(email) > maxEmailLength {
		return "", fmt.Errorf("%q is not an email address", strings.TrimSpace(typed))
	}
	return email, nil
}

// ParseCountry returns a two-letter country code in upper case.
func ParseCountry(typed string) (string, error) {
	country := strings.ToUpper(strings.TrimSpace(typed))
	if !phonenumbers.GetSupportedRegions()[country] {
		return "", fmt.Errorf("%q is not a country: use a two-letter code such as US or GB", typed)
	}
	return country, nil
}

// Countries returns every code that ParseCountry accepts.
func Countries() []string { return slices.Sorted(maps.Keys(phonenumbers.GetSupportedRegions())) }
