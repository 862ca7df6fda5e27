// Package request holds what every HTTP front end needs to know about a request.
package request

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
)

type idKey struct{}

// ID returns the id under which a request is logged.
func ID(ctx context.Context) string {
	id, _ := ctx.Value(idKey{}).(string)
	return id
}

// Route returns the pattern that a request matched. Log this, since a path or query may hold a secret.
func Route(r *http.Request) string { return chi.RouteContext(r.Context()).RoutePattern() }

// Log gives each request an id, and logs and records it once it is answered.
func Log(log *slog.Logger, record func(method, route string, status int, took time.Duration)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			id, began := crypt.NewToken()[:12], time.Now()
			w.Header().Set("X-Request-Id", id)
			answer := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(answer, r.WithContext(context.WithValue(r.Context(), idKey{}, id)))
			route, status, took := Route(r), cmp.Or(answer.Status(), http.StatusOK), time.Since(began)
			record(r.Method, route, status, took)
			log.LogAttrs(r.Context(), slog.LevelInfo, "request",
				slog.String("id", id), slog.String("method", r.Method), slog.String("route", route),
				slog.Int("status", status), slog.Duration("took", took), slog.String("from", Address(r)))
		})
	}
}

// Recover logs a handler's panic, and leaves the answer to failed.
func Recover(log *slog.Logger, failed http.HandlerFunc) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer func() {
				switch cause := recover(); cause {
				case nil:
				case http.ErrAbortHandler:
					panic(cause)
				default:
					log.Error("request panicked", "id", ID(r.Context()), "route", Route(r), "cause", cause, "stack", string(debug.Stack()))
					failed(w, r)
				}
			}()
			next.ServeHTTP(w, r)
		})
	}
}

var statuses = [...]int{
	fault.Internal:        http.StatusInternalServerError,
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Throttled:       http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

// Status returns the HTTP status for a kind of refusal.
func Status(kind fault.Kind) int { return statuses[kind] }

// Address returns the IP address of the client, which behind a trusted proxy is the one that it forwarded.
func Address(r *http.Request) string {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	return cmp.Or(middleware.GetClientIP(r.Context()), peer)
}

// TrustProxies believes X-Forwarded-For from those networks alone.
func TrustProxies(proxies []netip.Prefix) func(http.Handler) http.Handler {
	if len(proxies) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	networks := make([]string, len(proxies))
	for i, proxy := range proxies {
		networks[i] = proxy.String()
	}
	return middleware.ClientIPFromXFF(networks...)
}

type stoppingKey struct{}

// WithStopping gives requests a channel that closes when the server begins to shut down.
func WithStopping(ctx context.Context, stopping <-chan struct{}) context.Context {
	return context.WithValue(ctx, stoppingKey{}, stopping)
}

// Stopping tells a stream when to end, since shutdown would otherwise wait for it. Other requests are left to finish.
func Stopping(ctx context.Context) <-chan struct{} {
	stopping, _ := ctx.Value(stoppingKey{}).(<-chan struct{})
	return stopping
}
