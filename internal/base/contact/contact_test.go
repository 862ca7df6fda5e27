package contact_test

import (
	"testing"

	"hasp/internal/base/contact"
)

func TestParsePhone(t *testing.T) {
	const refused = "refused"
	for typed, want := range map[string]string{
		"(202) 555-0143": "+12025550143", " 202.555.0143 ": "+12025550143", "12025550143": "+12025550143",
		"+44 20 7946 0958": "+442079460958", "442079460958": "+442079460958", "": "",
		"555-0143": refused, "call me": refused,
	} {
		got, err := contact.ParsePhone(typed, "US")
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("ParsePhone(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestParseEmail(t *testing.T) {
	if got, err := contact.ParseEmail(" RENEE@Example.test "); got != "renee@example.test" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, typed := range []string{"renee", "Renee <renee@example.test>", "a@b.test, c@d.test"} {
		if got, err := contact.ParseEmail(typed); err == nil {
			t.Errorf("ParseEmail(%q) = %q, want an error", typed, got)
		}
	}
}
