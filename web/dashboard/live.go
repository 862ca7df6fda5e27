package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/web/request"
)

// liveLifetime ends a stream before any proxy or write time-out would cut it, and the browser opens another.
const liveLifetime = 50 * time.Second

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
// page fetches itself again.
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

	ctx, end := context.WithTimeout(v.ctx, liveLifetime)
	defer end()
	stopping := request.Stopping(ctx)
	go func() {
		select {
		case <-stopping:
			end()
		case <-ctx.Done():
		}
	}()
	for err == nil && d.Watcher.Wait(ctx, v.watchedScope(only), seen) == nil {
		if v.identify() != nil { // so that nothing is told once the person's session or access has ended
			break
		}
		var latest domain.Revision
		if latest, err = d.revision(v, only); err == nil && latest != seen {
			seen = latest
			err = send(true)
		}
	}
	return nil // the reply has begun; the browser reconnects, and is told then if the cause remains
}

func (d *Dashboard) revision(v *visit, only domain.Location) (domain.Revision, error) {
	return d.Activity.Revision(v.ctx, v.watchedScope(only))
}

func (v *visit) watchedScope(only domain.Location) domain.Scope {
	if only.ID != 0 && v.actor.Scope.Includes(only.CompanyID, only.ID) {
		return only.Scope()
	}
	return v.actor.Scope
}
