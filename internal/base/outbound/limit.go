package outbound

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// Limit is how hard one vendor account may be called. The Client keeps to it.
type Limit struct {
	OneAtATime bool
	PerMinute  int // 0 is no limit
}

// Servers keeps one Limit between all the servers that call an account.
type Servers interface {
	// Book takes the next place in an account's queue, each of which lasts for gap, and returns when the queue ends.
	Book(ctx context.Context, account string, now time.Time, gap time.Duration) (end time.Time, err error)
	// TakeTurn waits until no other server is calling an account, and keeps them out until done.
	TakeTurn(ctx context.Context, account string) (done func(), err error)
}

// account holds one vendor account to its Limit.
type account struct {
	name string
	turn chan struct{} // nil when calls may overlap
	pace *rate.Limiter // nil when there is no rate limit
}

func (c *Client) account(key string, limit Limit) *account {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.accounts[key]
	if a == nil {
		a = &account{name: c.guard.Peer.Noun + " " + key}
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
	delay, err := c.reserve(ctx, a)
	if err == nil && delay > 0 {
		err = c.options.Wait(ctx, delay)
	}
	if err != nil || a.turn == nil {
		return func() {}, err
	}
	select {
	case a.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release := func() {}
	if c.options.Servers != nil {
		if release, err = c.options.Servers.TakeTurn(ctx, a.name); err != nil {
			<-a.turn
			return nil, err
		}
	}
	return func() {
		release()
		<-a.turn
	}, nil
}

// reserve spends one call of an account's rate, and returns how long that call must wait.
func (c *Client) reserve(ctx context.Context, a *account) (time.Duration, error) {
	if a.pace == nil {
		return 0, nil
	}
	now := c.options.Now()
	if c.options.Servers == nil {
		return a.pace.ReserveN(now, 1).DelayFrom(now), nil
	}
	gap := time.Duration(float64(time.Second) / float64(a.pace.Limit())).Truncate(time.Microsecond)
	end, err := c.options.Servers.Book(ctx, a.name, now, gap)
	return end.Sub(now) - gap*time.Duration(a.pace.Burst()), err
}
