package api

import (
	"math"
	"strconv"

	"hasp/internal/deliver/events"
)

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
	list := make([]events.Data, len(page.Events))
	for i, e := range page.Events {
		list[i] = events.DataOf(e)
	}
	r := ok("Events listed.", list)
	r.Meta.NextCursor, r.Meta.HasMore = strconv.FormatInt(page.Next, 10), &page.More
	r.Meta.Warnings = q.warnings
	return r, err
}
