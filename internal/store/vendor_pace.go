package store

import (
	"context"
	"time"
)

// longestQueue is more than calls ever queue for. A time beyond it was stored by a wrong clock.
const longestQueue = time.Hour

// BookCall takes the next place in a vendor account's queue, which every server on PostgreSQL shares, and returns
// when the queue ends. Each place lasts for gap. Like a lease, it is outside any transaction and waits for none.
func (db *DB) BookCall(ctx context.Context, account string, now time.Time, gap time.Duration) (end time.Time, err error) {
	err = db.reader.QueryRowContext(ctx, `INSERT INTO vendor_paces AS p (account, clear_at) VALUES ($1, $2)
		ON CONFLICT (account) DO UPDATE SET clear_at = CASE WHEN p.clear_at BETWEEN $3 AND $4 THEN p.clear_at + $5 ELSE $2 END
		RETURNING clear_at`, adapt([]any{account, now.Add(gap), now, now.Add(longestQueue), gap.Microseconds()})...).Scan((*instant)(&end))
	return end, db.engine.explain(err)
}
