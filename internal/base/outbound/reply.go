package outbound

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Reply is a peer's whole answer to one request.
type Reply struct {
	From   Peer
	Status int
	Body   []byte
	header http.Header
}

// StatusError returns the usual meaning of a status, whether from HTTP or inside a reply, or nil for 2xx.
func (p Peer) StatusError(status int) error {
	var e *Error
	switch {
	case status >= 200 && status < 300:
		return nil
	case status == http.StatusUnauthorized:
		e = p.Errorf(BadCredentials, "The {peer} did not accept the credentials (status 401).")
	case status == http.StatusForbidden:
		e = p.Errorf(BadCredentials, "The {peer} does not let these credentials do this (status 403).")
	case status == http.StatusNotFound:
		e = p.Errorf(NotFound, "The {peer} has no such record (status 404). Check the address and the ids in the settings.")
	case status == http.StatusTooManyRequests:
		e = p.Errorf(Unavailable, "The {peer} is limiting calls (status 429).")
	case status >= 500 || status == http.StatusRequestTimeout:
		e = p.Errorf(Unavailable, "The {peer} failed to answer (status %d).", status)
	default:
		e = p.Errorf(Refused, "The {peer} refused the request (status %d).", status)
	}
	e.Status = status
	return e
}

// DecodeJSON reads a successful reply, and gives the StatusError of any other.
func DecodeJSON[T any](reply Reply) (value T, err error) {
	if err := reply.From.StatusError(reply.Status); err != nil {
		return value, err
	}
	err = json.Unmarshal(bytes.TrimPrefix(reply.Body, []byte("\uFEFF")), &value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return value, reply.From.Errorf(Unreadable, "The {peer}'s reply has the wrong kind of value for %s.", mismatch.Field)
	}
	if err != nil {
		return value, reply.From.Errorf(Unreadable, "The {peer}'s reply is cut off, or is not the JSON expected.")
	}
	return value, nil
}

// Lacks is the error for a reply that looks successful but leaves out what was asked for.
func (p Peer) Lacks(what string) error {
	return p.Errorf(Unreadable, "The {peer}'s reply has no %s.", what)
}

// wait returns how long the vendor asks us to stay away.
func (r Reply) wait(now time.Time) time.Duration {
	after := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(after); err == nil {
		return at.Sub(now)
	}
	reset, err := strconv.ParseInt(r.header.Get("RateLimit-Reset"), 10, 40)
	switch {
	case err != nil || r.Status != http.StatusTooManyRequests:
		return 0
	case reset > 1e9: // Stora sends a Unix time where others send seconds to wait
		return time.Unix(reset, 0).Sub(now)
	}
	return time.Duration(reset) * time.Second
}
