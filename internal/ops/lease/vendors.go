package lease

import (
	"context"
	"encoding/hex"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/outbound"
	"hasp/internal/store"
)

// VendorLimits returns what keeps all the servers on a database to each vendor's limits, or nil where there is only one server.
func VendorLimits(db *store.DB, key crypt.Key) outbound.Servers {
	if !db.Shared() {
		return nil
	}
	return vendorLimits{db, key, NewBoard[bool](db, key, "vendor turns")}
}

type vendorLimits struct {
	db    *store.DB
	key   crypt.Key
	turns Board[bool]
}

// name hides an account, which may be known by its secret.
func (v vendorLimits) name(account string) string {
	return hex.EncodeToString(v.key.Derive("vendor account " + account))
}

func (v vendorLimits) Book(ctx context.Context, account string, now time.Time, gap time.Duration) (time.Time, error) {
	return v.db.BookCall(ctx, v.name(account), now, gap)
}

func (v vendorLimits) TakeTurn(ctx context.Context, account string) (done func(), err error) {
	for name := v.name(account); ; {
		claim, err := v.turns.Claim(ctx, name, true)
		if claim != nil || err != nil {
			return claim.Release, err
		}
		select {
		case <-time.After(Poll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
