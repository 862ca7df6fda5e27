package api

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/source/openings"
	"hasp/internal/store"
)

type accessLogData struct {
	ID            string  `json:"id"`
	Key           string  `json:"key"`
	UnitID        *string `json:"unit_id"`
	UnitName      *string `json:"unit_name"`
	HardwareID    string  `json:"hardware_id"`
	HardwareName  string  `json:"hardware_name"`
	LocationID    string  `json:"location_id"`
	PerformerType string  `json:"performer_type"`
	PerformerID   string  `json:"performer_id"`
	PerformerName string  `json:"performer_name"`
	Reason        *string `json:"reason"`
	HappenedAt    *string `json:"happened_at"`
}

func accessLogDataOf(log *store.AccessLog) accessLogData {
	performer := staffType
	if log.TenantID != 0 {
		performer = tenantType
	}
	return accessLogData{
		log.ULID, log.Key, orNull(log.UnitULID), orNull(log.UnitName), log.HardwareULID, log.HardwareName, log.Place.ULID,
		performer, log.PerformerULID, log.PerformerName, orNull(log.Reason), instant(log.HappenedAt),
	}
}

func logAttempt(hardware openings.Hardware) writer {
	return func(c *call, body *object) work {
		report := openings.Report{
			Hardware: hardware, HardwareULID: c.id("id"), Key: openings.Key(body.required("Say what was tried and how it went.", "key")),
			Reason: body.text("reason").Or(""), HappenedAt: body.date("happened_at").Or(civil.Stamp{}),
		}
		return func(tx *store.Tx) (reply, error) {
			log, err := openings.Record(tx, c.bearer, report)
			r := ok("Attempt logged.", accessLogDataOf(&log))
			r.status, r.locations = http.StatusCreated, []store.LocationID{log.LocationID}
			return r, err
		}
	}
}

func listAccessLogs(c *call, tx *store.Tx) (reply, error) {
	q := c.query()
	page := q.page()
	filter, err := accessLogFilter(q, tx, c.bearer.Reach)
	if err != nil {
		return reply{}, err
	}
	total, err := tx.CountAccessLogs(c.bearer.Reach, filter)
	if err != nil {
		return reply{}, err
	}
	logs, err := tx.AccessLogs(c.bearer.Reach, filter, page)
	list := make([]accessLogData, len(logs))
	for i := range logs {
		list[i] = accessLogDataOf(&logs[i])
	}
	return paged("Access logs listed.", list, page, total), err
}

// accessLogFilter reads bare dates on the facility's calendar when a location or unit says which that is.
func accessLogFilter(q *query, tx *store.Tx, reach store.Scope) (filter store.AccessLogFilter, err error) {
	if key, name := q.filter("key"); openings.Key(key).Valid() {
		filter.Keys = []string{key}
	} else if key != "" {
		q.problems.Add(name, "This is not a log key, such as lock.open_successful.")
	}
	from, to := q.stamp("from"), q.stamp("to")
	unitULID, _ := q.filter("unit", "unit_id")
	at, err := q.location(tx, reach)
	if err != nil {
		return filter, err
	}
	var unit store.ListedUnit
	if unitULID != "" {
		if unit, err = tx.ListedUnit(reach, strings.ToUpper(unitULID)); err != nil {
			return filter, err
		}
	}
	zone := cmp.Or(at.Policy.Zone, unit.Place.Zone, time.UTC)
	filter.Location, filter.Unit, filter.From = at.ID, unit.ID, from.Instant(zone)
	if to.HasTime() {
		filter.Until = to.Instant(zone).Truncate(time.Second).Add(time.Second) // replies give whole seconds
	} else if !to.IsZero() {
		filter.Until = to.Date(zone).AddDays(1).Start(zone)
	}
	return filter, nil
}

func (q *query) stamp(name string) civil.Stamp {
	typed, key := q.filter(name)
	stamp, err := civil.ParseStamp(typed)
	if typed != "" {
		q.problems.Check(key, err)
	}
	return stamp
}
