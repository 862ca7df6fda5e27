package permission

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

// Writing is store.Writing for an actor who must have a permission.
func Writing[T any](ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) (T, error)) (none T, err error) {
	if err := actor.Require(p); err != nil {
		return none, err
	}
	return store.Writing(ctx, db, fn)
}

// Write is Writing with nothing to return.
func Write(ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) error) error {
	if err := actor.Require(p); err != nil {
		return err
	}
	return db.Write(ctx, fn)
}
