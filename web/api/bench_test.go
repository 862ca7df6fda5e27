package api_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/web"
	"hasp/web/api"
)

// serve calls the router directly, so that neither the network nor the check against the document is timed.
func serve(b *testing.B, router http.Handler, token, method, path, body string) {
	request := httptest.NewRequest(method, api.Prefix+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set(key, rand.Text())
	reply := httptest.NewRecorder()
	if router.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		b.Fatal(reply.Code, reply.Body)
	}
}

func BenchmarkAPI(b *testing.B) {
	w := newWorld(b, func(c *app.Config) { c.APIRate = 1 << 30 })
	router, loaded := web.Router(w.App, nil), 0
	load := func() {
		serve(b, router, w.Token, http.MethodPatch, "/units", roster(loaded+1, loaded+500))
		loaded += 500
	}
	load()
	w.fitLock(w.push("U1"), "L1")
	tenant := w.SignIn("T1")

	for _, c := range []struct{ name, token, method, path, body string }{
		{"access", tenant.Token, http.MethodGet, "/access", ""},
		{"list 100 units", w.Token, http.MethodGet, "/units?per_page=100&page=3", ""},
		{"push 500 unchanged", w.Token, http.MethodPatch, "/units", roster(1, 500)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				w.Clock.Advance(1000) // as time would, so that each push has a newer time to store
				serve(b, router, c.token, c.method, c.path, c.body)
			}
		})
	}
	b.Run("push 500 new", func(b *testing.B) {
		for b.Loop() {
			load()
		}
	})
}
