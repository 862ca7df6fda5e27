package pms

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
	// Intercept, if set, stands between the client and the network. The demo answers its own PMS with it.
	Intercept func(network http.RoundTripper) http.RoundTripper
}

// Client makes every call to every PMS. Share one, since it keeps each account's limits.
type Client struct {
	options   Options
	transport *http.Transport

	mu       sync.Mutex
	accounts map[string]*account
}

// NewClient returns a client.
func NewClient(options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	options.MaxBytes = cmp.Or(options.MaxBytes, 64<<20)
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Wait == nil {
		options.Wait = sleep
	}
	dialer := &net.Dialer{}
	if !options.AllowPrivate {
		dialer.Control = refusePrivate
	}
	return &Client{
		options:  options,
		accounts: map[string]*account{},
		// No proxy: the guard must see the address that is really called.
		transport: &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
	}
}

// AllowsPrivate reports Options.AllowPrivate, for Connector.Validate.
func (c *Client) AllowsPrivate() bool { return c.options.AllowPrivate }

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
