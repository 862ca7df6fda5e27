package store

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// turnLength is the longest that one read keeps another waiting.
const turnLength = 50 * time.Millisecond

// lanes keep slow reads out of the way of quick ones, without knowing beforehand which is which. Every read
// begins in the quick lane. One that outlasts its turn goes on in the slow lane, which has at most half the cores.
type lanes struct{ quick, slow lane }

func newLanes(quick int) lanes {
	return lanes{make(lane, quick), make(lane, max(1, runtime.GOMAXPROCS(0)/2))}
}

// lane gives out a few turns at a time, in order of arrival.
type lane chan struct{}

// turn is a place in a lane. It runs out by itself, so a read that is stuck in one statement holds up nobody.
type turn struct {
	lane  lane
	timer *time.Timer
	over  atomic.Bool
}

func (l lane) take(ctx context.Context) (*turn, error) {
	select {
	case l <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	t := &turn{lane: l}
	t.timer = time.AfterFunc(turnLength, func() {
		t.over.Store(true)
		<-l
	})
	return t, nil
}

func (t *turn) end() {
	if t != nil && t.timer.Stop() {
		<-t.lane
	}
}

// pace makes a read whose turn has run out wait for another. It is called between statements and between rows.
func (tx *Tx) pace() error {
	if tx.turn == nil || !tx.turn.over.Load() {
		return nil
	}
	next, err := tx.db.lanes.slow.take(tx.ctx)
	if err == nil {
		tx.turn = next
	}
	return err
}
