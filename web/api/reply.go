package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/identity/account"
	"hasp/web/request"
)

// reply is an answer in the API's one envelope.
type reply struct {
	Message string              `json:"message"`
	Code    string              `json:"code,omitzero"` // on every failure, and nothing else
	Errors  map[string][]string `json:"errors,omitzero"`
	Data    any                 `json:"data,omitzero"`
	Meta    meta                `json:"meta"`

	status      int
	etag        string // if it is not to be the hash of the body
	body        []byte
	contentType string // if the body is not JSON
	// streamData takes the place of Data that is too large to hold. It needs an etag.
	streamData func(io.Writer) error
}

type meta struct {
	Pagination *pagination `json:"pagination,omitzero"`
	NextCursor string      `json:"next_cursor,omitzero"`
	HasMore    *bool       `json:"has_more,omitzero"`
	Warnings   []string    `json:"warnings,omitzero"`
}

type pagination struct {
	CurrentPage int `json:"current_page"`
	PerPage     int `json:"per_page"`
	Total       int `json:"total"`
	LastPage    int `json:"last_page"`
}

func ok(message string, data any) reply {
	return reply{status: http.StatusOK, Message: message, Data: data}
}

func failed(status int, code, message string) reply {
	return reply{status: status, Code: code, Message: message}
}

var errInternal = fault.New(fault.Internal, "Hasp could not answer. The cause is in the server's log, and it is safe to try again.")

// defaultCodes are for the refusals that have no code of their own.
var defaultCodes = [...]string{
	fault.Internal:        "internal_error",
	fault.Invalid:         "validation_failed",
	fault.Unauthenticated: "unauthenticated",
	fault.Forbidden:       "forbidden",
	fault.NotFound:        "not_found",
	fault.Conflict:        "conflict",
	fault.TooLarge:        "body_too_large",
	fault.Throttled:       "too_many_requests",
	fault.Unavailable:     "unavailable",
}

func codeOf(refusal *fault.Error) string { return cmp.Or(refusal.Code, defaultCodes[refusal.Kind]) }

func refused(refusal *fault.Error) reply {
	r := failed(request.Status(refusal.Kind), codeOf(refusal), refusal.Message)
	if refusal.Code == codeMalformed {
		r.status = http.StatusBadRequest
	} else if refusal.Kind == fault.Invalid {
		r.name(refusal.Fields)
	}
	return r
}

// name lists the fields that were wrong, and puts the first in the message.
func (r *reply) name(problems fault.Fields) {
	r.Errors = map[string][]string{}
	for _, p := range problems {
		r.Errors[p.Field] = append(r.Errors[p.Field], p.Message)
	}
	if len(problems) > 0 {
		r.Message = problems[0].Field + ": " + problems[0].Message
	}
	if len(problems) > 1 {
		r.Message += " (and " + strconv.Itoa(len(problems)-1) + " more)"
	}
}

// failure answers an error. One that is not a refusal is ours, so it is logged and not shown.
func (a *api) failure(c *call, err error) reply {
	r := refused(errInternal)
	if refusal, isRefusal := fault.As(err); isRefusal && refusal.Kind != fault.Internal {
		r = refused(refusal)
	}
	if gone := c.Context().Err(); gone != nil && errors.Is(err, gone) {
		r = refused(fault.New(fault.Unavailable, "The request was cancelled before it was done."))
	} else if r.status >= http.StatusInternalServerError {
		a.Log.Error("request failed", "id", request.ID(c.Context()), "route", request.Route(c.Request), "error", err)
	}
	_ = r.encode() // it holds only text
	return r
}

func (r *reply) encode() (err error) {
	if r.body == nil && r.streamData == nil {
		r.body, err = json.Marshal(r)
	}
	return err
}

func (c *call) send(r reply) {
	header := c.w.Header()
	header.Set("Cache-Control", "no-store")
	switch {
	case r.status == http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case r.status == http.StatusTooManyRequests && header.Get("Retry-After") == "": // the sign-in throttle
		header.Set("Retry-After", strconv.Itoa(int(account.AttemptWindow.Seconds())))
	case r.status == http.StatusOK && (c.Method == http.MethodGet || c.Method == http.MethodHead):
		if r.etag == "" {
			r.etag = etagOf(string(r.body))
		}
		header.Set("Cache-Control", "private, no-cache")
		header.Add("Vary", "Authorization")
		if header.Set("ETag", r.etag); c.has(r.etag) {
			c.w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	header.Set("Content-Type", cmp.Or(r.contentType, "application/json"))
	if r.streamData != nil {
		c.stream(r)
		return
	}
	header.Set("Content-Length", strconv.Itoa(len(r.body)))
	c.w.WriteHeader(r.status)
	_, _ = c.w.Write(r.body) // the client has gone if this fails
}

func etagOf(content string) string { return `"` + crypt.Hash(content)[:32] + `"` }

// has reports whether the client already holds the reply with that tag.
func (c *call) has(etag string) bool {
	for held := range strings.SplitSeq(strings.Join(c.Header.Values("If-None-Match"), ","), ",") {
		if held = strings.TrimPrefix(strings.TrimSpace(held), "W/"); held == etag || held == "*" {
			return true
		}
	}
	return false
}

// instant writes a time in UTC to the second, and no time as null.
func instant(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}
