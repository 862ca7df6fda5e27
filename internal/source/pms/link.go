package pms

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
)

// Peer is what a PMS is called in failures.
var Peer = outbound.Peer{Noun: "PMS", Flag: "--allow-private-pms"}

// MaxPages ends a list whose pages never do.
const MaxPages = 2000

const (
	maxWarnings      = 20
	maxWarningLength = 300
)

// Link is a connector's way to its PMS for one run. It makes calls, turns the
// vendor's values into facts and collects warnings.
type Link struct {
	Connection
	*outbound.Caller
	// Cursor is where a connector leaves Snapshot.Cursor.
	Cursor string
	// Timezone is where a connector's Check leaves the facility's, if the PMS gives it.
	Timezone string

	connector *Connector
	warnings  []string
}

func newLink(client *outbound.Client, connector *Connector, connection Connection) *Link {
	caller := client.Caller(connector.Account(connection.Settings), connector.Limit, connection.Record)
	for _, secret := range connector.Fields.Secrets(connection.Settings) {
		caller.Hide(secret)
	}
	return &Link{Connection: connection, Caller: caller, connector: connector}
}

// Today returns the facility's date.
func (l *Link) Today() civil.Date { return civil.Of(l.Now(), l.Zone) }

// Warn adds a sentence to the snapshot's warnings, once.
func (l *Link) Warn(format string, args ...any) {
	switch warning := l.Safe(fmt.Sprintf(format, args...), maxWarningLength); {
	case len(l.warnings) > maxWarnings || slices.Contains(l.warnings, warning):
	case len(l.warnings) == maxWarnings:
		l.warnings = append(l.warnings, "There were more warnings than can be listed.")
	default:
		l.warnings = append(l.warnings, warning)
	}
}

// Miscounted is the error for a list whose pages do not add up, as when it changes while it is read.
func Miscounted(what string, got, total int) error {
	return outbound.Errorf(outbound.Unreadable, "The PMS counts %d %s, but its pages held %d.", total, what, got)
}

// FetchToken sends credentials, and returns the token that the JSON reply is, or has at path.
func (l *Link) FetchToken(ctx context.Context, request outbound.Request, path string) (string, error) {
	request.Private = true
	return outbound.Fetch(ctx, l.Caller, request, func(reply outbound.Reply) (string, error) {
		if reply.Status == http.StatusBadRequest { // as OAuth 2 may refuse a client
			return "", outbound.Errorf(outbound.BadCredentials, "The PMS did not accept the sign-in (status 400).")
		}
		tree, err := outbound.DecodeJSON[Tree](reply)
		if err != nil {
			return "", err
		}
		token := tree.At(path).Scalar().Or(tree.Scalar())
		if token.Blank() {
			return "", Peer.Lacks("token")
		}
		l.Hide(token.String())
		return token.String(), nil
	})
}
