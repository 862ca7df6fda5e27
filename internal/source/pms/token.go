package pms

import (
	"context"
	"net/http"
)

// FetchToken sends credentials, and returns the token that the JSON reply is, or has at path.
func (l *Link) FetchToken(ctx context.Context, request Request, path string) (string, error) {
	request.Private = true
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
