package contact

import (
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"hasp/internal/base/text"
)

// IsStandInPhone reports whether a phone, typed or stored, is what people enter to get past a required field.
func IsStandInPhone(phone string) bool {
	digits := phonenumbers.NormalizeDigitsOnly(phone)
	if len(digits) < 7 {
		return digits != "" && strings.Trim(digits, "0") == ""
	}
	// Only a number whose last digits give it away is worth parsing for its country code.
	if tail := digits[len(digits)-7:]; !isFiller(tail) {
		return false
	}
	if number, err := phonenumbers.Parse(phone, ""); err == nil {
		return isFiller(phonenumbers.GetNationalSignificantNumber(number))
	}
	return isFiller(digits) || isFiller(digits[1:])
}

func isFiller(digits string) bool {
	const counting = "01234567890"
	return digits == "" || strings.Trim(digits, digits[:1]) == "" || strings.Contains(counting, digits)
}

var (
	// These say that there is no address, on either side of the @.
	noAddress = []string{
		"none", "noemail", "noemails", "nomail", "noaddress", "noemailaddress", "nonegiven", "noneprovided", "notprovided",
		"notgiven", "notavailable", "noreply", "donotreply", "unknown", "declined", "refused", "nobody", "noone",
	}
	// These could be a name or a real host, so it takes one on each side.
	vague = []string{"na", "no", "x", "xx", "xxx", "test", "email", "fake", "null", "blank"}
)

// IsStandInEmail reports whether an address only says that there is none, as none@none.com does.
func IsStandInEmail(email string) bool {
	local, domain, ok := strings.Cut(email, "@")
	if !ok {
		return false
	}
	host, _, _ := strings.Cut(domain, ".")
	local, host = strings.TrimRight(text.Fold(local), "0123456789"), text.Fold(host)
	return slices.Contains(noAddress, local) || slices.Contains(noAddress, host) || slices.Contains(vague, local) && slices.Contains(vague, host)
}
