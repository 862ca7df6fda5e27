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

	"golang.org/x/time/rate"
)

// Options configure a Client. The zero value is right for production.
type Options struct {
	AllowPrivate bool          // allow http, and addresses that are not public
	Timeout      time.Duration // for one attempt at one call; 60 seconds
	MaxBytes     int64         // for one reply; 64 MiB
	Now          func() time.Time
	Wait         func(context.Context, time.Duration) error // sleeps, for backoff and rate limits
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

// Limit is how hard one vendor account may be called. The Client keeps to it.
type Limit struct {
	OneAtATime bool
	PerMinute  int // 0 is no limit
}

// account holds one vendor account to its Limit.
type account struct {
	turn chan struct{} // nil when calls may overlap
	pace *rate.Limiter // nil when there is no rate limit
}

func (c *Client) account(key string, limit Limit) *account {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.accounts[key]
	if a == nil {
		a = &account{}
		if limit.OneAtATime {
			a.turn = make(chan struct{}, 1)
		}
		if limit.PerMinute > 0 {
			// The burst comes out of the allowance, so that no 60 seconds exceed it.
			burst := max(1, limit.PerMinute/6)
			a.pace = rate.NewLimiter(rate.Limit(max(1, limit.PerMinute-burst))/60, burst)
		}
		c.accounts[key] = a
	}
	return a
}

// admit waits until the account may be called. Turns are taken call by call,
// so a tenant's refresh slips in between a sweep's calls.
func (c *Client) admit(ctx context.Context, a *account) (done func(), err error) {
	if a.pace != nil {
		now := c.options.Now()
		if delay := a.pace.ReserveN(now, 1).DelayFrom(now); delay > 0 {
			if err := c.options.Wait(ctx, delay); err != nil {
				return nil, err
			}
		}
	}
	if a.turn == nil {
		return func() {}, nil
	}
	select {
	case a.turn <- struct{}{}:
		return func() { <-a.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
