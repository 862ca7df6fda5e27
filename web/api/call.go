package api

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"github.com/oklog/ulid/v2"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
)

// call is one request, with whoever made it.
type call struct {
	*http.Request
	w      http.ResponseWriter
	token  string
	bearer apitoken.Bearer
}

type handler func(*call) (reply, error)

// open serves a route that needs no token.
func (a *api) open(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := &call{Request: r, w: w}
		answer, err := handle(c)
		if err == nil {
			err = answer.encode()
		}
		if err != nil {
			answer = a.failure(c, err)
		}
		c.send(answer)
	}
}

// guard serves a route to the tokens that it allows, at no more than their rate.
func (a *api) guard(allow func(apitoken.Bearer) error, handle handler) http.HandlerFunc {
	return a.open(func(c *call) (_ reply, err error) {
		scheme, plain, _ := strings.Cut(c.Header.Get("Authorization"), " ")
		if c.token = strings.TrimSpace(plain); !strings.EqualFold(scheme, "Bearer") {
			return reply{}, apitoken.ErrUnknown
		}
		if c.bearer, err = a.Tokens.Authenticate(c.Context(), c.token); err != nil {
			return reply{}, err
		}
		if a.limiter.OnLimit(c.w, c.Request, crypt.Hash(c.token)) {
			return reply{}, fault.New(fault.Throttled, "This token has made too many requests. Wait as long as Retry-After says.")
		}
		if err := allow(c.bearer); err != nil {
			return reply{}, err
		}
		return handle(c)
	})
}

// withBody serves a write, whose handler reads the body's fields and then calls once.
func withBody(handle func(*call, *object) (reply, error)) handler {
	return func(c *call) (reply, error) {
		body, err := c.body()
		if err != nil {
			return reply{}, err
		}
		if key := c.Header.Get("Idempotency-Key"); key == "" || !utf8.ValidString(key) || utf8.RuneCountInString(key) > text.MaxLength {
			body.problem("Idempotency-Key", "Send an Idempotency-Key header of 1 to %d characters, new for each new request.", text.MaxLength)
		}
		return handle(c, body)
	}
}

// once makes a write at most once for each Idempotency-Key, if nothing in the body was wrong.
func once[T any](a *api, c *call, body *object, write idempotency.Write[T], answer func(T) reply) (reply, error) {
	if err := body.finish(); err != nil {
		return reply{}, err
	}
	request := idempotency.Request{
		Owner: c.bearer.Owner(), Key: c.Header.Get("Idempotency-Key"), Reach: c.bearer.Reach,
		Hash: crypt.Hash(c.Method + " " + c.URL.EscapedPath() + " " + body.canonical()),
	}
	done, err := idempotency.Do(c.Context(), a.DB, request, write, func(result T) (idempotency.Reply, error) {
		r := answer(result)
		r.Meta.Warnings = body.warnings
		err := r.encode()
		return idempotency.Reply{Status: r.status, Body: r.body, Failed: r.Code != ""}, err
	})
	if done.Replayed {
		c.w.Header().Set("Idempotent-Replayed", "true")
	}
	return reply{status: done.Status, body: done.Body}, err
}

// id returns a ULID from the path. Anything else is "", which nothing has.
func (c *call) id(name string) string {
	id, err := ulid.ParseStrict(chi.URLParam(c.Request, name))
	if err != nil {
		return ""
	}
	return id.String()
}
