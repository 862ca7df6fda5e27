package pms

import (
	"maps"
	"strings"
	"testing"

	"hasp/internal/base/outbound"
)

var form = &Connector{
	Key: "test", AccountFields: []string{"key"},
	Fields: []outbound.Field{
		outbound.AddressField("https://pms.example.test"),
		{Key: "key", Label: "Key", Secret: true, Required: true},
		{Key: "words", Label: "Words", Multiline: true},
	},
}

func TestValidateTrimsAndFillsDefaults(t *testing.T) {
	got, err := form.Validate(outbound.Settings{"key": " k\n", "words": "Lien\r\n over  Locked,", "stray": "x"}, false)
	if want := (outbound.Settings{outbound.BaseURL: "https://pms.example.test", "key": "k", "words": "Lien\r\n over  Locked,"}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if words := WordsOf(got, "words"); len(words) != 2 || !words.Has("OVER LOCKED") || words.Has("") {
		t.Errorf("the words are %q", words)
	}
}

func TestValidateNamesTheProblemAndNotTheValue(t *testing.T) {
	for want, settings := range map[string]outbound.Settings{
		"Key is required.":            {},
		"Key is longer than 2,000":    {"key": strings.Repeat("s3cret", 400)},
		"cannot be sent":              {"key": "s3cret\nHost: x"},
		"starts with https://":        {"key": "k", outbound.BaseURL: "http://pms.example.test/s3cret"},
		"must be a web address":       {"key": "k", outbound.BaseURL: "https://s3cret%zz"},
		"must be a public address":    {"key": "k", outbound.BaseURL: "https://192.168.0.9/s3cret"},
		"must not hold a user name o": {"key": "k", outbound.BaseURL: "https://me:s3cret@pms.example.test"},
	} {
		if _, err := form.Validate(settings, false); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAccountFollowsOnlyItsFields(t *testing.T) {
	account := form.Account(outbound.Settings{"key": "one"})
	if account != form.Account(outbound.Settings{"key": "ONE ", "words": "x"}) || account == form.Account(outbound.Settings{"key": "two"}) {
		t.Error("the account key does not follow the key setting alone")
	}
}
