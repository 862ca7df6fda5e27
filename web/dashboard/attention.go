package dashboard

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/base/text"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
	attentionview "hasp/views/attention"
)

func (d *Dashboard) attentionRoutes(r chi.Router) {
	r.Get("/attention", d.watched(d.listAttention))
	r.Post("/locations/{location}/attention/snooze", d.allow(permission.Manage, d.snoozeOne(attention.SnoozeLength)))
	r.Post("/locations/{location}/attention/wake", d.allow(permission.Manage, d.snoozeOne(0)))
	r.Post("/attention/snooze", d.allow(permission.Manage, d.snoozeSelected(attention.SnoozeLength, "Snoozed %s for a week.")))
	r.Post("/attention/wake", d.allow(permission.Manage, d.snoozeSelected(0, "Brought back %s.")))
}

func (d *Dashboard) listAttention(v *visit) error {
	list, err := d.Attention.List(v.ctx, v.actor, v.location.ULID, attention.Query{
		Snoozed: v.query("show") == "snoozed", Kind: attention.Kind(v.query("kind")), Page: v.page(), Since: v.snoozingSince(),
	})
	if err != nil {
		return err
	}
	return v.render(attentionview.Page(list))
}

// snoozingSince returns when the person began to snooze items on this page, or zero.
func (v *visit) snoozingSince() time.Time {
	if micros, err := strconv.ParseInt(v.query(attentionview.SinceParameter), 10, 64); err == nil {
		return time.UnixMicro(micros)
	}
	return time.Time{}
}

// snoozeOne answers with the list that it was asked on, where the item keeps its row.
func (d *Dashboard) snoozeOne(length time.Duration) handler {
	return func(v *visit) error {
		f := v.form()
		if _, err := d.Attention.Snooze(v.ctx, v.actor, length, attention.Ref{Location: v.location.ULID, Key: f.text("item")}); err != nil {
			return err
		}
		http.Redirect(v.w, v.r, cmp.Or(localPath(f.text("back")), "/attention"), http.StatusSeeOther)
		return nil
	}
}

func (d *Dashboard) snoozeSelected(length time.Duration, done string) handler {
	return func(v *visit) error {
		var refs []attention.Ref
		for _, selected := range v.form().Values["selected"] {
			location, key, _ := strings.Cut(selected, "/")
			refs = append(refs, attention.Ref{Location: location, Key: key})
		}
		n, err := d.Attention.Snooze(v.ctx, v.actor, length, refs...)
		if err != nil {
			return err
		}
		return v.finish("/attention", done, text.Count(n, "item"))
	}
}
