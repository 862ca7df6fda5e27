package outbound

import (
	"context"
	"net/http"
)

// SignIn keeps the token of one piece of work. The zero SignIn has not signed in.
type SignIn struct{ token string }

// Do makes a call with the token, getting one first if need be. When a token that has
// worked is refused it has probably expired, so Do gets another and tries once more.
func (s *SignIn) Do(ctx context.Context, get func(context.Context) (string, error), call func(token string) error) (err error) {
	if s.token != "" {
		if err := call(s.token); StatusOf(err) != http.StatusUnauthorized {
			return err
		}
	}
	if s.token, err = get(ctx); err != nil {
		return err
	}
	return call(s.token)
}
