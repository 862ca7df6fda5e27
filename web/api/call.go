package api

import (
	"context"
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
	"hasp/internal/store"
)

// call is one request, with whoever made it.
type call struct {
	*http.Request
	w      http.ResponseWriter
	token  string
	bearer apitoken.Bearer
}

type (
	handler func(*call) (reply, error)
	// A reader answers from one consistent view of the data.
	reader func(*call, *store.Tx) (reply, error)
	// A writer reads the request's body, and returns the work to do if nothing in it was wrong.
	writer func(*call, *object) work
	work   func(*store.Tx) (reply, error)
)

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

func (a *api) read(answer reader) handler {
	return func(c *call) (reply, error) {
		return store.Reading(c.Context(), a.DB, func(tx *store.Tx) (reply, error) { return answer(c, tx) })
	}
}

func (a *api) write(decode writer) handler     { return once(a.DB.Write, decode) }
func (a *api) writeBulk(decode writer) handler { return once(a.DB.WriteBulk, decode) }

// once serves a write that is done at most once for each Idempotency-Key.
func once(transact func(context.Context, func(*store.Tx) error) error, decode writer) handler {
	return func(c *call) (reply, error) {
		body, err := c.body()
		if err != nil {
			return reply{}, err
		}
		key := c.Header.Get("Idempotency-Key")
		if key == "" || !utf8.ValidString(key) || utf8.RuneCountInString(key) > text.MaxLength {
			body.problem("Idempotency-Key", "Send an Idempotency-Key header of 1 to %d characters, new for each new request.", text.MaxLength)
		}
		do := decode(c, body)
		if err := body.finish(); err != nil {
			return reply{}, err
		}
		request := idempotency.Request{
			Owner: c.bearer.Owner(), Key: key, Reach: c.bearer.Reach,
			Hash: crypt.Hash(c.Method + " " + c.URL.EscapedPath() + " " + body.canonical()),
		}

		var done idempotency.Reply
		err = transact(c.Context(), func(tx *store.Tx) (err error) {
			done, err = idempotency.Do(tx, request, func() (idempotency.Reply, error) {
				answer, err := do(tx)
				if answer.Meta.Warnings = body.warnings; err == nil {
					err = answer.encode()
				}
				return idempotency.Reply{Status: answer.status, Body: answer.body, Locations: answer.locations, Failed: answer.Code != ""}, err
			})
			return err
		})
		if done.Replayed {
			c.w.Header().Set("Idempotent-Replayed", "true")
		}
		return reply{status: done.Status, body: done.Body}, err
	}
}

// id returns a ULID from the path. Anything else is "", which nothing has.
func (c *call) id(name string) string {
	id, err := ulid.ParseStrict(chi.URLParam(c.Request, name))
	if err != nil {
		return ""
	}
	return id.String()
}
