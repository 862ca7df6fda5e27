package request

import "context"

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
