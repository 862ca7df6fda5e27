package pms

import (
	"fmt"
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
)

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

func newLink(client *Client, connector *Connector, connection Connection) *Link {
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
