// Package metrics describes a server to Prometheus. No series is per location, so a scrape is the same size at any scale.
package metrics

import (
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"hasp/internal/ops/backup"
	"hasp/internal/store"
)

// Metrics is one server's measurements.
type Metrics struct {
	install       install
	requests      *prometheus.HistogramVec
	jobFailures   *prometheus.CounterVec
	timerFailures *prometheus.CounterVec
}

// New returns the metrics of an install whose scheduled backups are that series.
func New(db *store.DB, backups backup.Series) *Metrics {
	return &Metrics{
		install: install{db, backups},
		requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hasp_request_duration_seconds", Help: "How long requests took, by route pattern.",
			Buckets: []float64{.001, .005, .025, .1, .25, 1, 5, 30},
		}, []string{"method", "route", "status"}),
		jobFailures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "hasp_job_failures_total", Help: "Attempts at queued jobs that failed.",
		}, []string{"kind"}),
		timerFailures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "hasp_timer_failures_total", Help: "Passes of timed work, such as backups and the clock, that failed.",
		}, []string{"work"}),
	}
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// Request records an answered request.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	if !slices.Contains(methods, method) { // a client could otherwise add series without limit
		method = "other"
	}
	m.requests.WithLabelValues(method, route, strconv.Itoa(status/100)+"xx").Observe(took.Seconds())
}

// JobFailures returns a function that counts failures of one kind of job. The count is listed from zero, so that the first shows as a rise.
func (m *Metrics) JobFailures(kind string) func() {
	return m.jobFailures.WithLabelValues(kind).Inc
}

// TimerFailures is JobFailures for work that runs on a timer.
func (m *Metrics) TimerFailures(work string) func() {
	return m.timerFailures.WithLabelValues(work).Inc
}

// Handler serves GET /metrics, and nothing else.
func (m *Metrics) Handler(log *slog.Logger) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.install, m.requests, m.jobFailures, m.timerFailures,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError), ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: 2,
	}))
	return mux
}
