// Package storedgefake serves a fake facility as storEDGE's v1 API does.
package storedgefake

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

const facilityID = "aaaaaaaa-0000-4000-8000-000000000001"

func uuid(id int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", id) }

// New returns a fake storEDGE.
func New() fake.Protocol {
	return fake.Protocol{
		Settings: settings, Answer: new(verifier).answer, Fail: fail, Webhook: webhook,
		UnitID:   func(u fake.Unit) string { return uuid(u.ID) },
		TenantID: func(u fake.Unit) string { return uuid(u.TenantID) },
	}
}

func settings(address string) map[string]string {
	return map[string]string{"base_url": address + "/v1", "facility_id": facilityID, "access_id": fake.APIKey, "secret": fake.Password}
}

var eventNames = map[fake.EventKind]string{
	fake.OverlockApplied: "unit.overlock-applied", fake.OverlockRemoved: "unit.overlock-removed",
	fake.MovedIn: "ledger.moved-in", fake.MovedOut: "ledger.moved-out",
}

func webhook(_ *fake.Facility, address, secret string, event fake.Event) (*http.Request, error) {
	body := fakewire.Object{"facility_id": facilityID, "unit_id": uuid(event.Unit.ID)}
	if event.Kind == fake.MovedIn || event.Kind == fake.MovedOut {
		body["tenant_id"], body["ledger_id"] = uuid(event.Unit.TenantID), uuid(event.Unit.LedgerID)
	}
	r, _, err := fakewire.Post(address, fakewire.Object{
		"id": event.ID, "type": "com.storedge." + eventNames[event.Kind] + ".v1",
		"time": event.At.UTC().Format(time.RFC3339Nano), "attempt_number": 1, "body": body,
	})
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+secret)
	return r, nil
}

// verifier is guarded by the facility, which answers one call at a time.
type verifier struct{ lastNonce string }

// signed checks a request's OAuth 1.0 signature, and that it is not the last one sent again.
func (v *verifier) signed(r *http.Request) bool {
	params := r.URL.Query()
	for pair := range strings.SplitSeq(strings.TrimPrefix(r.Header.Get("Authorization"), "OAuth "), ",") {
		name, quoted, _ := strings.Cut(strings.TrimSpace(pair), "=")
		value, _ := url.PathUnescape(strings.Trim(quoted, `"`)) // a bad escape fails the comparison
		params.Set(name, value)
	}
	signature, nonce := params.Get("oauth_signature"), params.Get("oauth_nonce")
	params.Del("oauth_signature")
	scheme := "http"
	if r.TLS != nil {
		scheme = "https"
	}
	path, _, _ := strings.Cut(r.RequestURI, "?")
	mac := hmac.New(sha1.New, []byte(fake.Password+"&"))
	fmt.Fprintf(mac, "%s&%s&%s", r.Method, url.QueryEscape(scheme+"://"+r.Host+path), url.QueryEscape(strings.ReplaceAll(params.Encode(), "+", "%20")))
	fresh := nonce != v.lastNonce
	v.lastNonce = nonce
	return fresh && params.Get("oauth_consumer_key") == fake.APIKey && !params.Has("oauth_token") &&
		signature == base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func (v *verifier) answer(r *http.Request, _ []byte, state *fake.State) fake.Reply {
	if !v.signed(r) {
		return fail(http.StatusUnauthorized, state)
	}
	present := presenter{state}
	var key string
	var items []fakewire.Object
	kind, id, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1/"+facilityID+"/"), "/")
	switch kind {
	case "info":
		return success("facility", fakewire.Object{"id": facilityID}, nil)
	case "units":
		key, items = "unit", fake.Each(state.Units, present.unit)
	case "ledgers":
		key, items = "ledger", fake.Each(state.Where(fake.Unit.Rented), present.ledger)
	case "tenants":
		key, items = "tenant", fake.Each(state.Roster(), present.tenant)
	}
	if key != "" && (id == "" || id == "current") {
		page, size := fakewire.Number(r, "page", 1), min(fakewire.Number(r, "per_page", 100), 100)
		return success(kind, fake.Page(items, (page-1)*size, size), fakewire.Object{
			"current_page": page, "total_entries": len(items), "next_page": fakewire.OrNull(page*size < len(items), page+1),
		})
	}
	for _, item := range items {
		if item["id"] == id {
			return success(key, item, nil)
		}
	}
	return fail(http.StatusNotFound, state)
}

func success(key string, value any, pagination fakewire.Object) fake.Reply {
	return fakewire.JSON(http.StatusOK, fakewire.Object{key: value, "meta": fakewire.Object{"status_code": http.StatusOK, "pagination": pagination}})
}

func fail(status int, _ *fake.State) fake.Reply {
	meta := fakewire.Object{"status_code": status, "error_code": 2, "message": fake.ErrorText}
	if status == http.StatusOK {
		meta["status_code"] = http.StatusInternalServerError
	}
	return fakewire.JSON(status, fakewire.Object{"meta": meta})
}
