package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/web/request"
)

const (
	livePoll = 400 * time.Millisecond
	// A stream ends before any proxy or write time-out would cut it, and the browser opens another.
	liveLifetime = 50 * time.Second
)

func (d *Dashboard) liveRoutes(r chi.Router) {
	r.Get("/live", d.allow(permission.Read, d.streamChanges))
}

// watched serves a live page that may span locations. Their revision is read first, so that
// a change which the page just misses is still reported by its stream. A single location brings its own.
func (d *Dashboard) watched(h handler) http.HandlerFunc {
	return d.allow(permission.Read, func(v *visit) (err error) {
		if v.location.ID == 0 {
			if v.spanned, err = d.revision(v, v.location); err != nil {
				return err
			}
		}
		return h(v)
	})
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
		event := fmt.Sprintf("retry: 500\nid: %d\n", seen)
		if changed {
			event += "data: changed\n"
		}
		fmt.Fprintln(v.w, event)
		return http.NewResponseController(v.w).Flush()
	}
	// The browser says where its last stream ended or, for the first, at what revision the page was drawn.
	err = send(cmp.Or(v.r.Header.Get("Last-Event-ID"), v.query("since")) != fmt.Sprint(seen))
	if !strings.Contains(v.r.Header.Get("Accept"), "text/event-stream") {
		return nil // not a browser's EventSource, so there is nobody to keep waiting
	}

	poll, over := time.NewTicker(livePoll), time.After(liveLifetime)
	defer poll.Stop()
	for err == nil {
		select {
		case <-poll.C:
			if err = v.identify(); err != nil { // so that a stream ends with the person's session or access
				break
			}
			var latest domain.Revision
			if latest, err = d.revision(v, only); err == nil && latest != seen {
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

func (d *Dashboard) revision(v *visit, only domain.Location) (domain.Revision, error) {
	scope := v.actor.Scope
	if only.ID != 0 && scope.Includes(only.CompanyID, only.ID) {
		scope = only.Scope()
	}
	return d.Activity.Revision(v.ctx, scope)
}
