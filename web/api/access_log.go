package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/logkey"
	"hasp/internal/report/portfolio"
	"hasp/internal/source/openings"
)

const maxReasonLength = 1000

type accessLogData struct {
	ID            string  `json:"id"`
	Key           string  `json:"key"`
	UnitID        *string `json:"unit_id"`
	UnitName      *string `json:"unit_name"`
	HardwareID    string  `json:"hardware_id"`
	HardwareName  string  `json:"hardware_name"`
	LocationID    string  `json:"location_id"`
	PerformerType string  `json:"performer_type"`
	PerformerID   *string `json:"performer_id"`
	PerformerName string  `json:"performer_name"`
	Reason        *string `json:"reason"`
	HappenedAt    *string `json:"happened_at"`

	CreatedAt        *string `json:"created_at"`
	EffectiveAt      *string `json:"effective_at"`
	LocationName     string  `json:"location_name"`
	ExternalTenantID *string `json:"external_tenant_id"`
}

func accessLogDataOf(log domain.AccessLog) accessLogData {
	performer := cmp.Or(string(log.Visitor), staffType)
	if log.TenantID != 0 {
		performer = tenantType
	}
	return accessLogData{
		log.ULID, log.Key, text.OrNil(log.UnitULID), text.OrNil(log.UnitName), log.HardwareULID, log.HardwareName, log.Place.ULID,
		performer, text.OrNil(log.PerformerULID), log.PerformerName, text.OrNil(log.Reason), instant(log.HappenedAt),
		instant(log.ReceivedAt), instant(log.HappenedAt), log.Place.Name, text.OrNil(log.TenantExternalID),
	}
}

func (a *api) logAttempt(hardware logkey.Hardware) func(*call, *object) (reply, error) {
	return func(c *call, body *object) (reply, error) {
		report := openings.Report{
			Hardware: hardware, HardwareULID: c.id("id"), Key: logkey.Key(body.required("Say what was tried and how it went.", "key")),
			Reason: take(body, asLineUpTo(maxReasonLength), "reason").Or(""), HappenedAt: body.date("happened_at").Or(civil.Stamp{}),
		}
		return once(a, c, body, openings.Record(c.bearer, report), func(log domain.AccessLog) reply {
			return reply{status: http.StatusCreated, Message: "Attempt logged.", Data: accessLogDataOf(log)}
		})
	}
}

func (a *api) listAccessLogs(c *call) (reply, error) {
	q := c.query()
	filter := accessLogFilter(q)
	return listed(c, q, "Access logs listed.", func(page portfolio.Query) (portfolio.List[domain.AccessLog], error) {
		return a.Portfolio.AccessLogs(c.Context(), page, filter)
	}, accessLogDataOf)
}

func accessLogFilter(q *query) (filter portfolio.LogFilter) {
	if key, name := q.filter("key"); logkey.Key(key).Valid() {
		filter.Keys = []string{key}
	} else if key != "" {
		q.problems.Add(name, "This is not a log key, such as lock.open_successful.")
	}
	switch kind, name := q.filter("log_type"); kind {
	case "":
	case "locks":
		filter.Keys = keysOf(logkey.Lock, filter.Keys)
	case "entrypoints":
		filter.Keys = keysOf(logkey.EntryPoint, filter.Keys)
	case "units":
		q.hopeless = true // every log is about a lock or an entry point
	default:
		q.problems.Add(name, "Send locks, entrypoints or units.")
	}
	filter.Performer, _ = q.filter("performer")
	filter.From, filter.To = q.stamp("from"), q.stamp("to")
	unit, _ := q.filter("unit", "unit_id")
	filter.Unit = strings.ToUpper(unit)
	return filter
}

// keysOf returns a sort of hardware's keys: all of them, or those among the ones asked for.
func keysOf(hardware logkey.Hardware, asked []string) []string {
	keys := []string{} // nil would not narrow the list
	for _, key := range hardware.Keys() {
		if asked == nil || slices.Contains(asked, string(key)) {
			keys = append(keys, string(key))
		}
	}
	return keys
}

func (q *query) stamp(name string) civil.Stamp {
	typed, key := q.filter(name)
	stamp, err := civil.ParseStamp(typed)
	if typed != "" {
		q.problems.Check(key, err)
	}
	return stamp
}
