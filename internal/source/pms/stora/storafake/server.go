// Package storafake serves a fake facility as Stora's Public API does.
package storafake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

const (
	siteID   = "site_demo1"
	clientID = "demo-client"
)

// New returns a fake Stora. It takes OAuth client credentials, or fake.Token as a static token.
func New() fake.Protocol {
	return fake.Protocol{
		Settings: settings, Answer: answer, Fail: fail, Webhook: webhook,
		UnitID:   func(u fake.Unit) string { return id("unit", u.ID) },
		TenantID: func(u fake.Unit) string { return id("con", u.TenantID) },
	}
}

func settings(address string) map[string]string {
	return map[string]string{
		"base_url": address + "/2025-09", "site_id": siteID,
		"client_id": clientID, "client_secret": fake.APIKey, "webhook_secret": fake.Password,
	}
}

// It is signed, at the facility's time, with the secret in Settings.
func webhook(facility *fake.Facility, address, _ string, event fake.Event) (*http.Request, error) {
	r, body, err := fakewire.Post(address, fakewire.Object{"event": fakewire.Object{
		"id": event.ID, "type": "unit.updated", "api_version": "2025-09",
		"created_at": event.At.UTC().Format(time.RFC3339), "data": fakewire.Object{"unit": unit(event.Unit)},
	}})
	if err != nil {
		return nil, err
	}
	now := facility.Now().Unix()
	mac := hmac.New(sha256.New, []byte(fake.Password))
	fmt.Fprintf(mac, "%d.%s", now, body)
	r.Header.Set("X-Stora-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)))
	r.Header.Set("User-Agent", "Stora-Webhooks/1.0")
	return r, nil
}

func answer(r *http.Request, body []byte, state *fake.State) fake.Reply {
	var grant map[string]string
	if r.URL.Path == "/oauth2/token" && json.Unmarshal(body, &grant) == nil && grant["grant_type"] == "client_credentials" &&
		grant["client_id"] == clientID && grant["client_secret"] == fake.APIKey && grant["scope"] != "" {
		return fakewire.JSON(http.StatusOK, fakewire.Object{"access_token": fake.Token, "token_type": "Bearer", "expires_in": 7200})
	}
	if r.Header.Get("Authorization") != "Bearer "+fake.Token {
		return fail(http.StatusUnauthorized, state)
	}
	plural, wanted, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/2025-09/"), "/")
	singular, items := records(plural, r.URL.Query(), state)
	if singular != "" && wanted == "" {
		page, limit := fakewire.Number(r, "page", 1), min(fakewire.Number(r, "limit", 50), 100)
		return fakewire.JSON(http.StatusOK, fakewire.Object{
			plural: fake.Page(items, (page-1)*limit, limit),
			"meta": fakewire.Object{"pagination": fakewire.Object{
				"page": page, "pages": (len(items) + limit - 1) / limit, "next": fakewire.OrNull(page*limit < len(items), page+1),
			}},
		})
	}
	for _, item := range items {
		if item["id"] == wanted {
			return fakewire.JSON(http.StatusOK, fakewire.Object{singular: item})
		}
	}
	return fail(http.StatusNotFound, state)
}

func fail(status int, state *fake.State) fake.Reply {
	reply := fakewire.JSON(status, fakewire.Object{"error": fakewire.Object{"type": "invalid_request_error", "message": fake.ErrorText}})
	if status == http.StatusTooManyRequests {
		reply.Header.Set("RateLimit-Reset", strconv.FormatInt(state.Now.Add(fakewire.ThrottleWait).Unix(), 10))
	}
	return reply
}
