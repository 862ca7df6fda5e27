package dashboard

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"hasp/internal/base/fault"
	"hasp/views/ui"
	"hasp/web/request"
)

var errInternal = fault.New(fault.Internal, "Hasp could not finish this. Try again.")

var failureTitles = [...]string{
	fault.Internal:    "Something went wrong",
	fault.Invalid:     "That cannot be done",
	fault.Forbidden:   "Not allowed",
	fault.NotFound:    "Not found",
	fault.Conflict:    "That cannot be done now",
	fault.TooLarge:    "Too large",
	fault.Throttled:   "Too many attempts",
	fault.Unavailable: "Unavailable for now",
}

// fail answers with an error: as a toast under htmx, and otherwise as a page.
func (v *visit) fail(err error) {
	if errors.Is(err, context.Canceled) && v.ctx.Err() != nil {
		return
	}
	refusal, ok := fault.As(err)
	if !ok {
		refusal = errInternal
	}
	status, message := request.Status(refusal.Kind), ui.Sentence(refusal.Message)
	if status >= http.StatusInternalServerError {
		v.logFailure(err)
		message += " The server's log has the cause, under " + request.ID(v.ctx) + "."
	}
	switch {
	case refusal.Kind == fault.Unauthenticated && v.r.Header.Get("Accept") == "text/event-stream":
		v.w.WriteHeader(http.StatusNoContent) // which closes a stream for good; its page then asks for itself, and is sent to sign in
		return
	case refusal.Kind == fault.Unauthenticated:
		err = v.redirect(v.signInURL())
	case v.htmx():
		err = v.toast(status, ui.Danger, message)
	default:
		err = v.renderStatus(status, ui.ErrorPage(failureTitles[refusal.Kind], message))
	}
	if err != nil {
		v.logFailure(err)
		http.Error(v.w, message, status)
	}
}

func (v *visit) logFailure(err error) {
	v.d.Log.Error("request failed", "id", request.ID(v.ctx), "route", request.Route(v.r), "error", err)
}

// signInURL leads back, after signing in, to the page that the person was on or asked for.
func (v *visit) signInURL() string {
	next := v.r.URL.RequestURI()
	if v.htmx() || v.posted() {
		next = v.origin()
	}
	if next == "" || next == "/" {
		return "/login"
	}
	return "/login?next=" + url.QueryEscape(next)
}
