package api

import (
	"cmp"
	"math"
	"strconv"

	"hasp/internal/deliver/events"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

type eventData struct {
	Cursor string `json:"cursor"`
	unitIDs
	UnitName string `json:"unit_name"`
	locationIDs
	tenantIDs
	outcomeData
	PreviousAccessState  *access.State  `json:"previous_access_state"`
	PreviousAccessReason *access.Reason `json:"previous_access_reason"`
	Via                  domain.Via     `json:"via"`
	HappenedAt           *string        `json:"happened_at"`
}

func (a *api) listEvents(c *call) (reply, error) {
	q := c.query()
	after, limit := q.number("after", 0, 0, math.MaxInt64), q.perPage(maxPerPage)
	if err := q.finish(); err != nil {
		return reply{}, err
	}
	page, err := events.After(c.Context(), a.DB, c.bearer.Reach, after, limit)
	if q.hopeless {
		page.Events, page.Next, page.More = nil, after, false
	}
	list := make([]eventData, len(page.Events))
	for i, e := range page.Events {
		list[i] = eventData{
			Cursor: strconv.FormatInt(e.Position, 10), unitIDs: unitIDsOf(e.UnitULID, e.After.ExternalID), UnitName: e.After.Name,
			locationIDs: locationIDsOf(domain.Location{ULID: e.LocationULID, Code: e.LocationCode}),
			tenantIDs:   tenantIDsOf(e.TenantULID, cmp.Or(e.After.PMSTenantID, e.TenantExternalID)),
			outcomeData: outcomeOf(e.After.Outcome), PreviousAccessState: orNull(e.Before.State()), PreviousAccessReason: orNull(e.Before.Reason()),
			Via: e.Via, HappenedAt: instant(e.At),
		}
	}
	r := ok("Events listed.", list)
	r.Meta.NextCursor, r.Meta.HasMore = strconv.FormatInt(page.Next, 10), &page.More
	r.Meta.Warnings = q.warnings
	return r, err
}
