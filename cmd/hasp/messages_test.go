package main

import (
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func TestWebhookAddPrintsItsSecretAlone(t *testing.T) {
	s := newTerminal(t)
	s.hasp("", 0, "company add Harbor")
	s.hasp("", 1, "webhook add https://127.0.0.1/events", "--allow-private-webhooks")
	secret := s.hasp("", 0, "webhook add http://127.0.0.1/events --allow-private-webhooks", "whsec_")
	if _, err := standardwebhooks.NewWebhook(strings.TrimSpace(secret)); err != nil {
		t.Errorf("%q is not a secret: %v", secret, err)
	}
}

func TestServeChecksItsMailFlags(t *testing.T) {
	s := newTerminal(t)
	s.hasp("", 1, "serve --smtp smtp://127.0.0.1", "--mail-from")
	s.hasp("", 1, "serve --smtp 127.0.0.1 --mail-from office@example.test", "smtp://USER:PASSWORD@HOST:587")
	s.hasp("", 1, "serve --smtp smtp://127.0.0.1 --mail-from office", "not an address")
}
