package auth

import (
	"context"

	"hasp/internal/store"
)

// Reading is store.Reading for an actor who must have a permission.
func Reading[T any](ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) (T, error)) (none T, err error) {
	if err := actor.Require(p); err != nil {
		return none, err
	}
	return store.Reading(ctx, db, fn)
}
