// Package outbound makes every HTTP call that Hasp begins: to a PMS, a gate system, a text service or a webhook.
// It guards the address, keeps to the vendor's limits, retries, and describes each attempt for the call log.
package outbound

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Options configure a Client. The zero value is right for production.
type Options struct {
	AllowPrivate bool          // allow http, and addresses that are not public
	Timeout      time.Duration // for one attempt at one call; 60 seconds
	MaxBytes     int64         // for one reply; 64 MiB
	Now          func() time.Time
	Wait         func(context.Context, time.Duration) error // sleeps, for backoff and rate limits
	Servers      Servers                                    // nil if no other server makes calls
	// Intercept, if set, stands between the client and the network. The demo answers its own calls with it.
	Intercept func(network http.RoundTripper) http.RoundTripper
}

// Client makes every call to one kind of Peer. Share one, since it keeps each account's limits.
type Client struct {
	guard     Guard
	options   Options
	transport *http.Transport

	mu       sync.Mutex
	accounts map[string]*account
}

// NewClient returns a client.
func NewClient(peer Peer, options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	options.MaxBytes = cmp.Or(options.MaxBytes, 64<<20)
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Wait == nil {
		options.Wait = sleep
	}
	guard, dialer := Guard{peer, options.AllowPrivate}, &net.Dialer{}
	if !options.AllowPrivate {
		dialer.Control = guard.refusePrivate
	}
	return &Client{
		guard:    guard,
		options:  options,
		accounts: map[string]*account{},
		// No proxy: the guard must see the address that is really called.
		transport: &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
	}
}

// Guard returns the rule that the client holds addresses to, so that a form can refuse one as it is typed.
func (c *Client) Guard() Guard { return c.guard }

// Close drops idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
