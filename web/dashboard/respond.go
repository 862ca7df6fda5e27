package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/base/crypt"
	"hasp/internal/domain"
	"hasp/views/ui"
	"hasp/web/request"
)

// render answers with a page, dialog or fragment.
func (v *visit) render(view templ.Component) error { return v.renderStatus(http.StatusOK, view) }

// renderStatus draws into a buffer first, so that a failure can still be answered with an error page.
func (v *visit) renderStatus(status int, view templ.Component) error {
	frame := &ui.Frame{
		Actor: v.actor, CompanyName: v.session.CompanyName, Location: v.location, SoleLocation: v.session.SoleLocation.ID != 0,
		Features: v.features(), URL: v.r.URL, Query: v.values, Route: request.Route(v.r),
		Now: v.d.DB.Now(), Revision: cmp.Or(v.location.Revision, v.spanned), Once: crypt.NewToken(),
		InDialog: v.r.Header.Get("HX-Target") == "dialog#dialog", Demo: v.d.fakes.PMS != nil, DemoKeypad: v.d.fakes.Keypad != nil,
	}
	if !v.htmx() {
		frame.Flash = v.d.cookies.flash.take(v.w, v.r)
	}
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := view.Render(ui.WithFrame(v.ctx, frame), buffer); err != nil {
		return fmt.Errorf("render: %w", err)
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.Header().Set("Content-Length", strconv.Itoa(buffer.Len()))
	v.w.WriteHeader(status)
	_, _ = buffer.WriteTo(v.w) // the client has gone, and there is nobody to tell
	return nil
}

// features returns what is in use at the page's location, or at any if it spans them.
func (v *visit) features() domain.Features {
	if v.location.ID != 0 {
		return v.location.Features
	}
	return v.session.Features
}

// renderChanged answers a change with a dialog that shows its result, and refreshes the page behind it.
func (v *visit) renderChanged(view templ.Component) error {
	v.w.Header().Set("HX-Trigger", "hasp:refresh")
	return v.render(view)
}

// finish says what a change did, and leaves the person on the page where they asked for it, refreshed.
// The fallback is for when there is no such page, as when the form was a page itself.
func (v *visit) finish(fallback, format string, args ...any) error {
	if v.htmx() {
		v.w.Header().Set("HX-Trigger", "hasp:close, hasp:refresh")
		return v.toast(http.StatusOK, ui.Good, fmt.Sprintf(format, args...))
	}
	origin := v.origin()
	if path, _, _ := strings.Cut(origin, "?"); path == v.r.URL.Path {
		origin = ""
	}
	return v.finishAt(cmp.Or(origin, fallback), format, args...)
}

// finishAt says what a change did, on another page.
func (v *visit) finishAt(to, format string, args ...any) error {
	if err := v.d.cookies.flash.write(v.w, shorten(fmt.Sprintf(format, args...))); err != nil {
		return err
	}
	return v.redirect(to)
}

// redirect sends the whole window to another page, which under htmx a plain redirect would not.
func (v *visit) redirect(to string) error {
	if v.htmx() {
		v.w.Header().Set("HX-Redirect", to)
		v.w.WriteHeader(http.StatusNoContent)
	} else {
		http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	}
	return nil
}

// toast answers an htmx request with a message, in place of whatever it meant to swap.
func (v *visit) toast(status int, tone ui.Tone, message string) error {
	h := v.w.Header()
	h.Set("HX-Retarget", "#toasts")
	h.Set("HX-Reswap", "beforeend")
	h.Set("HX-Reselect", ".toast")
	h.Set("HX-Push-Url", "false")
	return v.renderStatus(status, ui.Toast(tone, message))
}

// shorten keeps a message within what a cookie can hold.
func shorten(message string) string {
	const maxBytes = 1200
	if len(message) <= maxBytes {
		return message
	}
	return strings.ToValidUTF8(message[:maxBytes], "") + "…"
}
