package dashboard

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	"hasp/internal/store"
	"hasp/web/request"
)

const (
	livePoll = 400 * time.Millisecond
	// A stream ends before any proxy or write time-out would cut it, and the browser opens another.
	liveLifetime = 50 * time.Second
)

func (d *Dashboard) liveRoutes(r chi.Router) {
	r.Get("/live", d.allow(auth.Read, d.streamChanges))
}

// streamChanges sends an event whenever something changes that the person may see. The event holds no data: the
// page fetches itself again. It watches the database, so it also hears of other servers' and commands' writes.
func (d *Dashboard) streamChanges(v *visit) error {
	only := v.location
	seen, err := d.revision(v, only)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	send := func(changed bool) error {
		event := fmt.Sprintf("retry: 500\nid: %d\n", seen.Number)
		if changed {
			event += "data: changed\n"
		}
		fmt.Fprintln(v.w, event)
		return http.NewResponseController(v.w).Flush()
	}
	err = send(missedNews(v, seen))
	if !strings.Contains(v.r.Header.Get("Accept"), "text/event-stream") {
		return nil // not a browser's EventSource, so there is nobody to keep waiting
	}

	poll, over := time.NewTicker(livePoll), time.After(liveLifetime)
	defer poll.Stop()
	for err == nil {
		select {
		case <-poll.C:
			var latest store.Revision
			if latest, err = d.revision(v, only); err == nil && latest.Number != seen.Number {
				seen = latest
				err = send(true)
			}
		case <-over:
			return nil
		case <-v.ctx.Done():
			return nil
		case <-request.Stopping(v.ctx):
			return nil
		}
	}
	return nil // the reply has begun; the browser reconnects, and is told then if the cause remains
}

// missedNews reports whether anything changed since the last stream ended or, for the first, since the page was drawn.
// A stream goes by the revision's number, because writes that run in parallel do not commit in order of time.
func missedNews(v *visit, latest store.Revision) bool {
	if last := v.r.Header.Get("Last-Event-ID"); last != "" {
		return last != strconv.FormatInt(latest.Number, 10)
	}
	drawn, _ := strconv.ParseInt(v.query("since"), 10, 64)
	return !latest.At.IsZero() && latest.At.UnixMicro() > drawn
}

// revision signs the person in afresh each time, so that a stream ends with their session or their access.
func (d *Dashboard) revision(v *visit, only store.Location) (store.Revision, error) {
	if err := v.identify(); err != nil {
		return store.Revision{}, err
	}
	scope := v.actor.Scope
	if only.ID != 0 && scope.Includes(only.CompanyID, only.ID) {
		scope = only.Scope()
	}
	return store.Reading(v.ctx, d.DB, func(tx *store.Tx) (store.Revision, error) { return tx.Revision(scope) })
}
