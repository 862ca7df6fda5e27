package pms

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/civil"
)

const (
	maxWarnings      = 20
	maxWarningLength = 300
	// Hiding every occurrence of a shorter secret would garble text, and so spell the secret out.
	minHiddenLength = 4
)

// Link is a connector's way to its PMS for one run. It makes calls, turns the
// vendor's values into facts and collects warnings.
type Link struct {
	Connection
	// Cursor is where a connector leaves Snapshot.Cursor.
	Cursor string
	// Timezone is where a connector's Check leaves the facility's, if the PMS gives it.
	Timezone string

	client    *Client
	connector *Connector
	account   *account
	secrets   []string
	warnings  []string
}

func newLink(client *Client, connector *Connector, connection Connection) *Link {
	l := &Link{Connection: connection, client: client, connector: connector}
	l.account = client.account(connector.Account(l.Settings), connector.Limit)
	for _, f := range connector.Fields {
		if f.Secret {
			l.Hide(l.Settings[f.Key])
		}
	}
	return l
}

// Now returns the time.
func (l *Link) Now() time.Time { return l.client.options.Now() }

// Today returns the facility's date.
func (l *Link) Today() civil.Date { return civil.Of(l.Now(), l.Zone) }

// Hide keeps a secret, such as a token issued during the run, out of recorded calls and warnings.
func (l *Link) Hide(secret string) {
	if len(secret) >= minHiddenLength {
		l.secrets = append(l.secrets, secret)
	}
}

// Warn adds a sentence to the snapshot's warnings, once.
func (l *Link) Warn(format string, args ...any) {
	switch warning := l.safe(fmt.Sprintf(format, args...), maxWarningLength); {
	case len(l.warnings) > maxWarnings || slices.Contains(l.warnings, warning):
	case len(l.warnings) == maxWarnings:
		l.warnings = append(l.warnings, "There were more warnings than can be listed.")
	default:
		l.warnings = append(l.warnings, warning)
	}
}

// safe hides secrets and then cuts s to about limit bytes.
func (l *Link) safe(s string, limit int) string {
	for _, secret := range l.secrets {
		s = strings.ReplaceAll(s, secret, "[hidden]")
	}
	if len(s) > limit {
		s = s[:limit] + "…"
	}
	return strings.ToValidUTF8(s, "")
}
