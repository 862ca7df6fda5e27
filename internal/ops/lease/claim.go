package lease

import (
	"context"
	"sync"
	"time"
)

// Length is how long a claim outlives a server that dies.
const Length = 15 * time.Second

// Claim is a lease that one server keeps up while it works. Its methods
// report no errors: the work matters more, and a claim left up soon expires.
type Claim[T any] struct {
	board Board[T]
	name  string
	ctx   context.Context

	mu      sync.Mutex
	value   T
	renewal *time.Timer // nil once the claim has ended
}

// Claim posts a lease and keeps it up. It returns nil if there already is one of that name.
func (b Board[T]) Claim(ctx context.Context, name string, value T) (*Claim[T], error) {
	ctx = context.WithoutCancel(ctx)
	if won, err := b.post(ctx, name, value, Length, false); !won {
		return nil, err
	}
	return b.keep(ctx, name, value), nil
}

// TakeOver is Claim for a job, which the queue has already given to this server alone.
func (b Board[T]) TakeOver(ctx context.Context, name string, value T) *Claim[T] {
	c := b.keep(context.WithoutCancel(ctx), name, value)
	c.Update(value)
	return c
}

func (b Board[T]) keep(ctx context.Context, name string, value T) *Claim[T] {
	c := &Claim[T]{board: b, name: name, ctx: ctx, value: value}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.renewal = time.AfterFunc(Length/5, func() { c.renew(func() {}) })
	return c
}

// Update changes what the lease says.
func (c *Claim[T]) Update(value T) { c.renew(func() { c.value = value }) }

func (c *Claim[T]) renew(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.renewal != nil {
		change()
		_ = c.board.Post(c.ctx, c.name, c.value, Length)
		c.renewal.Reset(Length / 5)
	}
}

// Leave ends the claim, and leaves a last lease in its place for a length of time.
func (c *Claim[T]) Leave(value T, life time.Duration) {
	if c.end() {
		_ = c.board.Post(c.ctx, c.name, value, life)
	}
}

// Release ends the claim and takes its lease down, unless it has ended already.
func (c *Claim[T]) Release() {
	if c.end() {
		_ = c.board.Remove(c.ctx, c.name)
	}
}

func (c *Claim[T]) end() (wasHeld bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if wasHeld = c.renewal != nil; wasHeld {
		c.renewal.Stop()
		c.renewal = nil
	}
	return wasHeld
}
