// Package lease lets the servers on one database tell each other about work in hand:
// who has it, how far it has come, and how it ended. Leases are encrypted, and soon expire.
package lease

import (
	"context"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/store"
)

// Poll is how often someone who waits on a lease should read it again.
const Poll = 25 * time.Millisecond

// Board holds one kind of lease, each under a name.
type Board[T any] struct {
	leases store.Leases
	box    crypt.Box
	prefix string
}

// NewBoard returns the board for one subject.
func NewBoard[T any](db *store.DB, key crypt.Key, subject string) Board[T] {
	return Board[T]{db.Leases, key.Box(subject), subject + " "}
}

// Post sets a lease for a length of time.
func (b Board[T]) Post(ctx context.Context, name string, value T, life time.Duration) error {
	_, err := b.post(ctx, name, value, life, true)
	return err
}

func (b Board[T]) post(ctx context.Context, name string, value T, life time.Duration, replace bool) (bool, error) {
	sealed, err := b.box.SealJSON(value)
	if err != nil {
		return false, err
	}
	return b.leases.Post(ctx, b.prefix+name, sealed, life, replace)
}

// Read returns a lease, or the zero T if there is none.
func (b Board[T]) Read(ctx context.Context, name string) (value T, err error) {
	sealed, err := b.leases.Read(ctx, b.prefix+name)
	if sealed == nil {
		return value, err
	}
	err = b.box.OpenJSON(sealed, &value)
	return value, err
}

// Remove takes a lease down.
func (b Board[T]) Remove(ctx context.Context, name string) error {
	return b.leases.Remove(ctx, b.prefix+name)
}
