package app

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"hasp/internal/ops/metrics"
)

// workers are the goroutines that run between Start and Close.
type workers struct {
	ctx     context.Context
	stop    context.CancelFunc
	log     *slog.Logger
	metrics *metrics.Metrics
	running sync.WaitGroup
}

func (w *workers) begin(ctx context.Context, log *slog.Logger, m *metrics.Metrics) {
	w.ctx, w.stop = context.WithCancel(context.WithoutCancel(ctx))
	w.log, w.metrics = log, m
}

// run starts a worker, which must return once its context is done.
func (w *workers) run(work func(context.Context)) { w.running.Go(func() { work(w.ctx) }) }

// every runs one pass of some work after each interval.
func (w *workers) every(interval time.Duration, name string, pass func(context.Context) error) {
	w.repeat(false, interval, name, pass)
}

// nowAndEvery is every for work that should not wait for its first interval.
func (w *workers) nowAndEvery(interval time.Duration, name string, pass func(context.Context) error) {
	w.repeat(true, interval, name, pass)
}

// repeat logs and counts a pass that fails, and still runs the next.
func (w *workers) repeat(due bool, interval time.Duration, name string, pass func(context.Context) error) {
	failed := w.metrics.TimerFailures(name)
	w.run(func(ctx context.Context) {
		tick := time.Tick(interval)
		wait := func() bool {
			select {
			case <-ctx.Done():
				return false
			case <-tick:
				return true
			}
		}
		for due = due || wait(); due; due = wait() {
			if err := pass(ctx); err != nil && ctx.Err() == nil {
				failed()
				w.log.Error("background work failed", "work", name, "error", err)
			}
		}
	})
}

func (w *workers) drain() {
	if w.stop != nil {
		w.stop()
	}
	w.running.Wait()
}
