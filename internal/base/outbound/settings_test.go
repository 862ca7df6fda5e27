package outbound_test

import (
	"maps"
	"testing"

	"hasp/internal/base/outbound"
)

func TestASavedSecretNeverGoesToANewAddress(t *testing.T) {
	const usual, other = "https://api.example.test", "https://other.example.test"
	fields := outbound.Fields{outbound.AddressField(usual), {Key: "feed", URL: true, Secret: true}, {Key: "key", Secret: true}}
	saved := outbound.Settings{outbound.BaseURL: usual, "feed": usual + "/feed", "key": "saved"}
	for name, c := range map[string]struct {
		typed outbound.Settings
		key   string
	}{
		"nothing typed":        {nil, "saved"},
		"the same address":     {outbound.Settings{outbound.BaseURL: " " + usual}, "saved"},
		"a new secret":         {outbound.Settings{"key": "typed"}, "typed"},
		"a new address":        {outbound.Settings{outbound.BaseURL: other}, ""},
		"a new secret address": {outbound.Settings{"feed": other}, ""},
	} {
		if got := fields.KeepSecrets(c.typed, saved)["key"]; got != c.key {
			t.Errorf("with %s, the key is %q", name, got)
		}
	}
	saved[outbound.BaseURL] = other
	if got := fields.KeepSecrets(nil, saved)["key"]; got != "" {
		t.Errorf("back at the usual address, the key is %q", got)
	}
	if shown := fields.WithoutSecrets(saved); !maps.Equal(shown, outbound.Settings{outbound.BaseURL: other}) {
		t.Errorf("%v would be shown", shown)
	}
}
