package pms

import (
	"context"
	"net/http"

	"hasp/internal/base/outbound"
)

var peer = outbound.Peer{Noun: "PMS", Flag: "--allow-private-pms"}

// A connector needs this one import, so the parts of package outbound that it uses have names here.
//
//nolint:revive // each is described there
type (
	Call      = outbound.Call
	Choice    = outbound.Choice
	Error     = outbound.Error
	ErrorKind = outbound.ErrorKind
	Field     = outbound.Field
	Limit     = outbound.Limit
	Options   = outbound.Options
	Reply     = outbound.Reply
	Request   = outbound.Request
	Settings  = outbound.Settings
	SignIn    = outbound.SignIn
)

// The kinds of failure.
const (
	Unavailable    = outbound.Unavailable
	BadCredentials = outbound.BadCredentials
	Refused        = outbound.Refused
	NotFound       = outbound.NotFound
	Unreadable     = outbound.Unreadable
)

// BaseURL is the key of the address setting, which every connector has.
const BaseURL = outbound.BaseURL

// MaxPages ends a list whose pages never do.
const MaxPages = 2000

// Client makes every call to every PMS. Share one, since it keeps each account's limits.
type Client struct{ *outbound.Client }

// NewClient returns a client.
func NewClient(options Options) *Client { return &Client{outbound.NewClient(peer, options)} }

// AllowsPrivate reports Options.AllowPrivate, for Connector.Validate.
func (c *Client) AllowsPrivate() bool { return c.Guard().AllowPrivate }

// Fetch is outbound.Fetch over a link.
func Fetch[T any](ctx context.Context, l *Link, request Request, read func(Reply) (T, error)) (T, error) {
	return outbound.Fetch(ctx, l.Caller, request, read)
}

// DecodeJSON reads a successful reply, and gives the StatusError of any other.
func DecodeJSON[T any](reply Reply) (T, error) {
	reply.From = peer // a connector may have made the reply out of part of another
	return outbound.DecodeJSON[T](reply)
}

// AddressField returns the BaseURL field of a vendor that has one well-known address.
func AddressField(address string) Field { return outbound.AddressField(address) }

// Bearer returns the header that carries a token.
func Bearer(token string) http.Header { return outbound.Bearer(token) }

// Errorf returns a failure whose message is a sentence.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return outbound.Errorf(kind, format, args...)
}

// Is reports whether err is a failure of that kind.
func Is(err error, kind ErrorKind) bool { return outbound.Is(err, kind) }

// StatusOf returns the vendor's status behind err, or 0.
func StatusOf(err error) int { return outbound.StatusOf(err) }

// StatusError returns the usual meaning of a status, whether from HTTP or inside a reply, or nil for 2xx.
func StatusError(status int) error { return peer.StatusError(status) }

// Lacks is the error for a reply that looks successful but leaves out what was asked for.
func Lacks(what string) error { return peer.Lacks(what) }

// Miscounted is the error for a list whose pages do not add up, as when it changes while it is read.
func Miscounted(what string, got, total int) error {
	return Errorf(Unreadable, "The PMS counts %d %s, but its pages held %d.", total, what, got)
}
