// Package portal serves the pages that tenants reach by a private link. They have no session and no script.
// The link is the only credential and no cookie is read, so a post from another site can do nothing that its sender could not.
package portal

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
	"github.com/oklog/ulid/v2"

	"hasp/internal/app"
	"hasp/internal/base/fault"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	portalview "hasp/views/portal"
	"hasp/views/ui"
	"hasp/web/request"
)

// RequestsAMinute is what one address may ask of each server. It leaves room for a few phones that are following a check.
const RequestsAMinute = 120

const (
	maxFormBytes = 8 << 10
	// A check is followed by reloading, for as long as anyone would stand and watch.
	reloadSeconds = "2"
	keypadSeconds = "10"
	followFor     = 2 * time.Minute
)

type server struct{ *app.App }

// Mount adds the routes.
func Mount(r chi.Router, a *app.App) {
	s := server{a}
	r.Group(func(r chi.Router) {
		r.Use(private, middleware.Compress(5), httprate.LimitBy(RequestsAMinute, time.Minute,
			func(r *http.Request) (string, error) { return httprate.CanonicalizeIP(request.Address(r)), nil },
			httprate.WithLimitHandler(s.handle(func(http.ResponseWriter, *http.Request) error {
				return fault.New(fault.Throttled, "There have been too many requests from your network. Wait a minute, and try again.")
			}))))
		r.Get(portal.Prefix+"{token}", s.handle(s.show))
		r.Post(portal.Prefix+"{token}/refresh", s.handle(s.check))
		s.guestRoutes(r)
		r.Get(message.UnsubscribePrefix+"{token}", s.handle(s.subscription))
		r.Post(message.UnsubscribePrefix+"{token}", s.handle(s.subscription))
	})
}

// private keeps the link out of referrers and search engines.
func private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Robots-Tag", "noindex, nofollow")
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		next.ServeHTTP(w, r)
	})
}

func (s server) handle(h func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		if err == nil || errors.Is(err, r.Context().Err()) {
			return
		}
		refusal, ok := fault.As(err)
		if !ok || refusal.Kind == fault.Unavailable { // whose words are for the operator
			s.Log.Error("request failed", "id", request.ID(r.Context()), "route", request.Route(r), "error", err)
			refusal = fault.New(fault.Internal, "This page is not available just now. Try again, or call the office.")
		}
		s.render(w, r, request.Status(refusal.Kind), portalview.Refusal(refusal.Message))
	}
}

func (s server) render(w http.ResponseWriter, r *http.Request, status int, view templ.Component) {
	frame := &ui.Frame{URL: r.URL, Now: s.DB.Now()}
	templ.Handler(view, templ.WithStatus(status)).ServeHTTP(w, r.WithContext(ui.WithFrame(r.Context(), frame)))
}

func (s server) open(r *http.Request) (view portalview.View, err error) {
	token := chi.URLParam(r, "token")
	view.Path = portal.Prefix + token
	view.Page, err = s.Portal.Open(r.Context(), token)
	return view, err
}

func (s server) show(w http.ResponseWriter, r *http.Request) error {
	view, err := s.open(r)
	if fault.Is(err, fault.NotFound) {
		return s.showPass(w, r)
	} else if err != nil {
		return err
	}
	if check := r.URL.Query().Get("check"); check != "" {
		if view.Check, err = s.outcomeOf(r, view.Tenant, check); err != nil {
			return err
		}
		// Read again, or a check that has just finished would be shown beside the facts from before it.
		if view.Page, err = s.Portal.Open(r.Context(), chi.URLParam(r, "token")); err != nil {
			return err
		}
	}
	if view.Check == portalview.Checking {
		w.Header().Set("Refresh", reloadSeconds)
	} else if view.Check == portalview.Checked && view.Gate.Unheard {
		w.Header().Set("Refresh", keypadSeconds)
	}
	if r.Method == http.MethodGet {
		s.Portal.NotePage(view.Tenant.ID)
	}
	s.render(w, r, http.StatusOK, portalview.Page(view))
	return nil
}

func (s server) outcomeOf(r *http.Request, tenant domain.Tenant, runULID string) (portalview.Check, error) {
	if tenant.Source != domain.Pull {
		return portalview.NothingToAsk, nil
	}
	if _, malformed := ulid.ParseStrict(runULID); malformed != nil {
		return portalview.CheckFailed, nil //nolint:nilerr // no run was queued, since the PMS is not being read
	}
	switch run, err := s.Sync.RefreshOf(r.Context(), tenant, runULID); {
	case err != nil, run.ID == 0, s.DB.Now().Sub(run.StartedAt) > 5*followFor: // a bookmark must not say "just now" for ever
		return portalview.NotChecked, err
	case run.Open() && s.DB.Now().Sub(run.StartedAt) < followFor:
		return portalview.Checking, nil
	case run.Status == domain.RunSucceeded:
		return portalview.Checked, nil
	default:
		return portalview.CheckFailed, nil
	}
}

func (s server) check(w http.ResponseWriter, r *http.Request) error {
	view, err := s.open(r)
	if err != nil {
		return err
	}
	if err := s.Portal.CountCheck(r.Context(), view.Tenant); fault.Is(err, fault.Throttled) {
		view.Check = portalview.CheckedTooOften
		s.render(w, r, http.StatusTooManyRequests, portalview.Page(view))
		return nil
	} else if err != nil {
		return err
	}
	run, err := s.Sync.RefreshTenant(r.Context(), view.Tenant, "Tenant's page")
	if err == nil {
		http.Redirect(w, r, view.Path+"?check="+cmp.Or(run.ULID, "none"), http.StatusSeeOther)
	}
	return err
}

// subscription acts only on a post, which is also what a mail program's own button sends.
func (s server) subscription(w http.ResponseWriter, r *http.Request) (err error) {
	var sub message.Subscription
	if token := chi.URLParam(r, "token"); r.Method == http.MethodPost {
		sub, err = s.Messages.SetSubscribed(r.Context(), token, r.PostFormValue("resume") == "true")
	} else {
		sub, err = s.Messages.Subscription(r.Context(), token)
	}
	if err == nil {
		s.render(w, r, http.StatusOK, portalview.Subscription(sub))
	}
	return err
}
