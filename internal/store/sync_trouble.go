package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hasp/internal/domain"
)

// A run has stalled once it has gone this long without a good call, or without a turn.
const (
	maxSilence  = 3 * time.Minute
	maxQueueing = 15 * time.Minute
)

// syncTroubles is the one definition of trouble: a condition for each cause, the most pressing first. Each ? is now.
var syncTroubles = []struct {
	cause domain.SyncTrouble
	when  string
}{
	{domain.SyncRejected, `c.state = 'rejected'`},
	{domain.SyncHeld, `h.dismissed = FALSE`},
	{domain.SyncDismissed, `h.dismissed = TRUE`},
	{domain.SyncPaused, `c.state = 'paused'`},
	{domain.SyncUnitsVanished, `EXISTS (SELECT 1` + fromSetbacks + ` WHERE s.connection_id = c.id AND ` + stillVanished + `)`},
	{domain.SyncOverdue, fmt.Sprintf(`c.overdue_at <= ? OR c.saved_at - %d > ?`, domain.ClockSkew.Microseconds())},
	{domain.SyncStalled, fmt.Sprintf(`EXISTS (SELECT 1 FROM pms_sync_runs r WHERE r.location_id = c.location_id AND r.finished_at IS NULL
		AND r.mechanism IN ('%s', '%s', '%s') AND (r.status = 'queued' AND r.started_at + %d <= ? OR r.status = 'running' AND r.started_at + %[5]d <= ?
		AND NOT EXISTS (SELECT 1 FROM calls a WHERE a.log = 'run:' || r.id AND a.error = '' AND a.started_at + %[5]d > ?)))`,
		domain.MechanismSweep, domain.MechanismPoll, domain.MechanismRefresh, maxQueueing.Microseconds(), maxSilence.Microseconds())},
	{domain.SyncFailing, `c.failures > 0 AND c.state = 'active'`},
	{domain.SyncIncomplete, `c.unread_units > 0`},
	{domain.SyncWebhookFailed, `EXISTS (SELECT 1 FROM pms_webhooks w WHERE w.connection_id = c.id AND w.status = 'failed')`},
}

// troubleList is the causes that hold, each followed by a space.
var troubleList = func() string {
	parts := make([]string, len(syncTroubles))
	for i, t := range syncTroubles {
		parts[i] = `CASE WHEN ` + t.when + ` THEN '` + string(t.cause) + ` ' ELSE '' END`
	}
	return `(` + strings.Join(parts, ` || `) + `)`
}()

const fromSyncs = ` FROM pms_connections c JOIN locations l ON l.id = c.location_id LEFT JOIN pms_holds h ON h.connection_id = c.id`

var selectSyncs = `SELECT ` + locationTable.of("l") + `, ` + connectionTable.of("c") + `, COALESCE(h.dismissed = FALSE, FALSE),
	CASE WHEN c.state = 'draft' THEN '' ELSE ` + troubleList + ` END` + fromSyncs

func syncStatusFields(s *domain.SyncStatus) []any {
	troubles := scanFunc(func(causes string) error {
		s.Troubles = nil
		for cause := range strings.FieldsSeq(causes) {
			s.Troubles = append(s.Troubles, domain.SyncTrouble(cause))
		}
		return nil
	})
	return slices.Concat(locationTable.fields(&s.Location), connectionTable.fields(&s.Connection), []any{&s.Held, troubles})
}

// atNow binds the time to every ? that is left in a query.
func (tx *Tx) atNow(query string, c *conditions) string {
	return strings.ReplaceAll(query, "?", c.bind(tx.Now))
}

func connectedWithin(scope domain.Scope) *conditions {
	return within(scope, "c.company_id", "c.location_id").add("c.state <> ?", domain.ConnectionDraft)
}

// SyncStatus returns how a location's connection stands.
func (tx *Tx) SyncStatus(location domain.LocationID) (domain.SyncStatus, error) {
	c := new(conditions).add("c.location_id = ?", location)
	query := tx.atNow(selectSyncs+c.where(), c)
	return one(tx, "PMS connection", syncStatusFields, query, c.args...)
}

// TroubledSyncs returns a page of the syncs in scope that have any trouble, the longest without a good sweep first.
func (tx *Tx) TroubledSyncs(scope domain.Scope, page domain.Page) ([]domain.SyncStatus, error) {
	c := connectedWithin(scope).add(troubleList + ` <> ''`)
	query := tx.atNow(selectSyncs+c.where()+` ORDER BY c.overdue_at, c.id`+c.limit(page), c)
	return list(tx, syncStatusFields, query, c.args...)
}

// SyncCounts counts connected locations. One that is Troubled may be in several kinds of trouble.
type SyncCounts struct{ Connected, Troubled, Overdue, Held, Rejected int }

// CountSyncs counts the connected locations in scope.
func (tx *Tx) CountSyncs(scope domain.Scope) (n SyncCounts, err error) {
	c := connectedWithin(scope)
	query := tx.atNow(`SELECT `+troubleList+`, COUNT(*)`+fromSyncs+c.where()+` GROUP BY 1`, c)
	var causes string
	var locations int
	err = tx.each([]any{&causes, &locations}, func() error {
		if n.Connected += locations; causes != "" {
			n.Troubled += locations
		}
		for cause, count := range map[domain.SyncTrouble]*int{domain.SyncOverdue: &n.Overdue, domain.SyncHeld: &n.Held, domain.SyncRejected: &n.Rejected} {
			if slices.Contains(strings.Fields(causes), string(cause)) {
				*count += locations
			}
		}
		return nil
	}, query, c.args...)
	return n, err
}
