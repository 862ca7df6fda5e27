package pmssync

import (
	"context"
	"net/url"
	"sync"

	"hasp/internal/ops/jobs"
	"hasp/internal/source/pms"
)

// How many reads one server has in hand at once. The total bounds memory. The smaller
// shares leave room for everyone else when one account or one vendor is slow.
const (
	mostReads               = 96
	mostReadsOfHost         = 32
	mostReadsOfAccount      = 16
	mostReadsOfTightAccount = 2 // its vendor limits calls, so more would only wait
	mostFailingReads        = 16
)

// gate admits reads, first come first served.
type gate struct {
	all chan struct{}

	mu     sync.Mutex
	shares map[string]chan struct{}
}

func newGate(size int) *gate {
	return &gate{all: make(chan struct{}, size), shares: map[string]chan struct{}{}}
}

func (g *gate) share(key string, size int) chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shares[key] == nil {
		g.shares[key] = make(chan struct{}, size)
	}
	return g.shares[key]
}

// enter waits for room in the narrowest share first, so that a waiter keeps nobody else out.
func (g *gate) enter(ctx context.Context, l *link) (leave func(), err error) {
	host := l.settings[pms.BaseURL]
	if address, err := url.Parse(host); err == nil {
		host = address.Host
	}
	ofAccount := mostReadsOfAccount
	if l.connector.Limit != (pms.Limit{}) {
		ofAccount = mostReadsOfTightAccount
	}
	var taken []chan struct{}
	leave = func() {
		for _, share := range taken {
			<-share
		}
	}
	for _, share := range []chan struct{}{g.share(l.connector.Account(l.settings)+" "+host, ofAccount), g.share(host, mostReadsOfHost), g.all} {
		select {
		case share <- struct{}{}:
			taken = append(taken, share)
			continue
		case <-jobs.Stopping(ctx):
			err = jobs.ErrPutBack
		case <-ctx.Done():
			err = ctx.Err()
		}
		leave()
		return nil, err
	}
	return leave, nil
}
