package pmssync

import (
	"context"
	"net/url"
	"sync"

	"hasp/internal/base/outbound"
	"hasp/internal/ops/jobs"
)

// How many reads one server has in hand at once. The total bounds memory. The smaller
// shares leave room for everyone else when one account or one vendor is slow.
const (
	maxReads               = 96
	maxReadsOfHost         = 32
	maxReadsOfAccount      = 16
	maxReadsOfTightAccount = 2 // its vendor limits calls, so more would only wait
	maxFailingReads        = 16
)

// limiter admits reads, first come first served.
type limiter struct {
	all chan struct{}

	mu     sync.Mutex
	shares map[string]chan struct{}
}

func newLimiter(size int) *limiter {
	return &limiter{all: make(chan struct{}, size), shares: map[string]chan struct{}{}}
}

func (lim *limiter) share(key string, size int) chan struct{} {
	lim.mu.Lock()
	defer lim.mu.Unlock()
	if lim.shares[key] == nil {
		lim.shares[key] = make(chan struct{}, size)
	}
	return lim.shares[key]
}

// acquire waits for room in the narrowest share first, so that a waiter keeps nobody else out.
func (lim *limiter) acquire(ctx context.Context, l *link) (release func(), err error) {
	host := l.settings[outbound.BaseURL]
	if address, err := url.Parse(host); err == nil {
		host = address.Host
	}
	ofAccount := maxReadsOfAccount
	if l.connector.Limit != (outbound.Limit{}) {
		ofAccount = maxReadsOfTightAccount
	}
	var taken []chan struct{}
	release = func() {
		for _, share := range taken {
			<-share
		}
	}
	for _, share := range []chan struct{}{lim.share(l.connector.Account(l.settings)+" "+host, ofAccount), lim.share(host, maxReadsOfHost), lim.all} {
		select {
		case share <- struct{}{}:
			taken = append(taken, share)
			continue
		case <-jobs.Stopping(ctx):
			err = jobs.ErrPutBack
		case <-ctx.Done():
			err = ctx.Err()
		}
		release()
		return nil, err
	}
	return release, nil
}
