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

// every runs one pass of some work after each interval. A pass that fails is logged, and the next still runs.
func (w *workers) every(interval time.Duration, name string, pass func(context.Context) error) {
	failed := w.metrics.TimerFailures(name)
	w.run(func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if err := pass(ctx); err != nil && ctx.Err() == nil {
					failed()
					w.log.Error("background work failed", "work", name, "error", err)
				}
			}
		}
	})
}

// nowAndEvery is every for work that should not wait for its first interval.
func (w *workers) nowAndEvery(interval time.Duration, name string, pass func(context.Context) error) {
	w.run(func(ctx context.Context) {
		if err := pass(ctx); err != nil && ctx.Err() == nil {
			w.log.Error("background work failed", "work", name, "error", err)
		}
	})
	w.every(interval, name, pass)
}

func (w *workers) drain() {
	if w.stop != nil {
		w.stop()
	}
	w.running.Wait()
}
