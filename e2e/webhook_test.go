package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"hasp/e2e/harness"
	"hasp/internal/deliver/webhook"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/web/api"
)

func init() {
	guard(routes{"/webhooks": admins, "/webhooks/...": admins}, fixtures{
		"endpoint": func(w *world) string {
			e, _, err := w.Webhooks.Add(w.T.Context(), w.admin, "https://receiver.example/hasp") // never called: no workers run
			w.Must(err)
			return e.ULID
		},
	})
}

type hookCall struct {
	header http.Header
	body   []byte
	Type   string
	Data   json.RawMessage
}

// receiver is a company's own system, which answers with whatever status it is set to.
type receiver struct {
	secret, page string

	mu         sync.Mutex
	status     int
	retryAfter string
	calls      []hookCall
}

func (s *telling) addReceiver(name string) *receiver {
	r := &receiver{status: http.StatusNoContent}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		call := hookCall{header: request.Header}
		if call.body, _ = io.ReadAll(request.Body); json.Unmarshal(call.body, &call) != nil || request.URL.RequestURI() != "/"+name+"?key=private" {
			s.T.Errorf("%s was sent %q", request.URL, call.body)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls = append(r.calls, call)
		w.Header().Set("Retry-After", r.retryAfter)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(r.status)
	}))
	s.T.Cleanup(server.Close)
	r.secret = s.admin.Get("/webhooks/new").Submit("Add webhook", "url", server.URL+"/"+name+"?key=private").Within(".secret code").Words()
	r.page = s.admin.Get("/webhooks").Lacks(r.secret, "private").Follow(name).URL.Path
	return r
}

// answer sets the status, and returns the calls so far.
func (r *receiver) answer(status int, retryAfter string) (calls []hookCall) {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls, r.calls, r.status, r.retryAfter = r.calls, nil, status, retryAfter
	return calls
}

func typesOf(calls []hookCall) (types []string) {
	for _, call := range calls {
		types = append(types, call.Type)
	}
	return types
}

func TestAReceiverThatWasDownGetsEveryEventInOrder(t *testing.T) {
	s := newTelling(t, 1)
	s.Clock.Set(time.Now().Add(-time.Hour)) // the library refuses a signature that is not of the present
	s.admin = s.site.As(s.company, permission.Admin)
	s.rent(1, fact.Update{}) // before there is anyone to tell
	down, up := s.addReceiver("down"), s.addReceiver("up")
	down.answer(http.StatusBadGateway, "")

	unit := s.rent(2, fact.Update{})
	s.set(unit, s.owing(-9))
	s.set(unit, s.paid())
	s.set(unit, fact.Update{Occupied: fact.Set(false)})
	want := []string{
		"tenancy.started", "unit.access_changed", "key.granted", "unit.access_changed", "key.revoked",
		"unit.access_changed", "key.granted", "tenancy.ended", "unit.access_changed", "key.revoked",
	}
	prompt := up.answer(http.StatusOK, "")
	if diff := cmp.Diff(want, typesOf(prompt)); diff != "" {
		t.Fatal(diff)
	}
	for range 12 {
		s.site.Advance(5 * time.Minute)
		s.site.Deliver()
	}
	s.Must(s.Webhooks.Prune(t.Context()))
	s.admin.Get(down.page).Says("Retrying", "status 502", "10 events waiting")
	refused := down.answer(http.StatusOK, "")
	s.admin.Get(down.page).Submit("Resume now")
	s.site.Deliver()

	late := down.answer(http.StatusOK, "")
	if !slices.EqualFunc(late, prompt, func(a, b hookCall) bool { return string(a.body) == string(b.body) }) {
		t.Fatalf("it got %v, want %v", typesOf(late), want)
	}
	if first := refused[0].header; len(refused) > 12 || first.Get("webhook-id") != late[0].header.Get("webhook-id") || first.Get("webhook-timestamp") == late[0].header.Get("webhook-timestamp") {
		t.Errorf("after %d attempts, %v was retried as %v", len(refused), first, late[0].header)
	}
	verifier, err := standardwebhooks.NewWebhook(down.secret)
	s.Must(err)
	feed := s.site.Visitor().With("Authorization", "Bearer "+s.partner.Token).Get(api.Prefix + "/events").Body
	for _, call := range late {
		s.Must(verifier.Verify(call.body, call.header))
		if call.Type == "unit.access_changed" && !strings.Contains(feed, string(call.Data)) {
			t.Errorf("the event feed does not have %s", call.Data)
		}
	}
	s.expectDescribed(late)
	s.admin.Get(down.page).Says("Up to date")

	// A log that has been emptied goes on from where it was.
	s.Must(s.Webhooks.Prune(t.Context()))
	s.Connect(pmssynctest.SiteLink)
	for _, button := range []string{"Pause", "Resume"} {
		s.admin.Get("/sync").Submit(button)
		s.site.Deliver()
	}
	later := down.answer(http.StatusOK, "")
	if diff := cmp.Diff([]string{"tenancy.started", "unit.access_changed", "key.granted", "sync.troubled", "sync.recovered"}, typesOf(later)); diff != "" {
		t.Error(diff)
	}
	s.expectDescribed(later)
}

// expectDescribed checks each body against the OpenAPI document.
func (s *telling) expectDescribed(calls []hookCall) {
	s.T.Helper()
	document, err := openapi3.NewLoader().LoadFromData([]byte(s.site.Visitor().Get(api.Prefix + "/openapi.json").Body))
	s.Must(err)
	for _, call := range calls {
		var body any
		s.Must(json.Unmarshal(call.body, &body))
		s.Must(document.Components.Schemas["Webhook"].Value.VisitJSON(body))
	}
}

func TestWhenAWebhookIsRetriedAndWhenItStops(t *testing.T) {
	s := newTelling(t, 0)
	r := s.addReceiver("ledger")
	expectCalls := func(after time.Duration, want, thenAnswer int, retryAfter string) {
		t.Helper()
		s.site.Advance(after)
		s.site.Deliver()
		if got := len(r.answer(thenAnswer, retryAfter)); got != want {
			t.Fatalf("%d calls after %v, want %d", got, after, want)
		}
	}
	s.admin.Get(r.page).Submit("Send a test").Says("accepted the test", "HTTP 204")
	s.expectDescribed(r.answer(http.StatusTemporaryRedirect, ""))

	s.rent(1, fact.Update{})
	expectCalls(0, 1, http.StatusTooManyRequests, "600")
	expectCalls(5*time.Second, 1, http.StatusInternalServerError, "")
	expectCalls(599*time.Second, 0, http.StatusInternalServerError, "")
	expectCalls(time.Second, 1, http.StatusInternalServerError, "")
	expectCalls(webhook.GiveUpAfter, 1, http.StatusGone, "")
	expectCalls(2*time.Hour, 0, http.StatusGone, "")
	s.admin.Get(r.page).Says("Stopped", "3 events").Submit("Resume now")
	expectCalls(0, 1, http.StatusOK, "")
	expectCalls(2*time.Hour, 0, http.StatusOK, "")
	s.admin.Get(r.page).Says("Stopped", "status 410").Submit("Resume now")
	expectCalls(0, 3, http.StatusOK, "")
	s.admin.Get(r.page).Follow("Remove").Submit("Remove webhook").Says("No webhooks yet")
}

func TestAWebhookMustBePublic(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	form := site.As(site.Company("Harbor Storage"), permission.Admin).Get("/webhooks/new")
	form.Submit("Add webhook", "url", site.URL).Rejects("url", "starts with https://")
	form.Submit("Add webhook", "url", strings.Replace(site.URL, "http", "https", 1)).Rejects("url", "--allow-private-webhooks")
}

func TestWebhookPagesInABrowser(t *testing.T) {
	s := newTelling(t, 0)
	b, r := s.admin.Browser(), s.addReceiver("ledger")
	s.set(s.rent(1, fact.Update{}), s.owing(-9))
	r.answer(http.StatusBadGateway, "")
	s.set(s.Unit("B1"), s.paid())
	b.Visit("/webhooks").Inspect("webhooks").Visit(r.page).See(fmt.Sprint("status ", http.StatusBadGateway)).Inspect("webhook")
}
