package pms

import (
	"context"
	"net/http"
)

// SignIn keeps the token of one run. The zero SignIn has not signed in.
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

// FetchToken sends credentials, and returns the token that the JSON reply is, or has at path.
func (l *Link) FetchToken(ctx context.Context, request Request, path string) (string, error) {
	request.private = true
	return Fetch(ctx, l, request, func(reply Reply) (string, error) {
		if reply.Status == http.StatusBadRequest { // as OAuth 2 may refuse a client
			return "", Errorf(BadCredentials, "The PMS did not accept the sign-in (status 400).")
		}
		tree, err := DecodeJSON[Tree](reply)
		if err != nil {
			return "", err
		}
		token := tree.At(path).Scalar().Or(tree.Scalar())
		if token.Blank() {
			return "", Lacks("token")
		}
		l.Hide(token.String())
		return token.String(), nil
	})
}
