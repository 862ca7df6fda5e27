package portal

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/deliver/portal"
	portalview "hasp/views/portal"
	"hasp/views/ui"
	"hasp/web/request"
)

func (s server) guestRoutes(r chi.Router) {
	const passes = portal.Prefix + "{token}/passes"
	r.Post(passes, s.handle(s.giveGuest))
	r.Post(passes+"/{pass}/revoke", s.handle(s.revokeGuest))
	r.Post(passes+"/{pass}/link", s.handle(s.shareGuest))
}

func (s server) showPass(w http.ResponseWriter, r *http.Request) error {
	page, err := s.Portal.OpenPass(r.Context(), chi.URLParam(r, "token"))
	if err == nil {
		s.render(w, r, http.StatusOK, portalview.Pass(page))
	}
	return err
}

func (s server) giveGuest(w http.ResponseWriter, r *http.Request) error {
	guest := portal.Guest{Name: r.PostFormValue("name"), Unit: r.PostFormValue("unit"), LastDay: r.PostFormValue("last_day")}
	return s.backToGuests(w, r, s.Portal.GiveGuest(r.Context(), chi.URLParam(r, "token"), guest))
}

func (s server) revokeGuest(w http.ResponseWriter, r *http.Request) error {
	return s.backToGuests(w, r, s.Portal.RevokeGuest(r.Context(), chi.URLParam(r, "token"), chi.URLParam(r, "pass")))
}

func (s server) shareGuest(w http.ResponseWriter, r *http.Request) error {
	token := chi.URLParam(r, "token")
	link, err := s.Portal.ShareGuest(r.Context(), token, chi.URLParam(r, "pass"))
	if err != nil {
		return s.backToGuests(w, r, err)
	}
	s.render(w, r, http.StatusOK, portalview.Share(link, s.Messages.URL(link.Path), portal.Prefix+token))
	return nil
}

// backToGuests returns to the tenant's page, with what they typed and why it was refused if it was.
func (s server) backToGuests(w http.ResponseWriter, r *http.Request, failure error) error {
	refusal, refused := fault.As(failure)
	if failure != nil && (!refused || refusal.Kind == fault.Unavailable) {
		return failure
	}
	view, err := s.open(r)
	switch {
	case err != nil:
	case refused:
		view.Form = ui.Form{Values: r.PostForm, Refusal: refusal}
		s.render(w, r, request.Status(refusal.Kind), portalview.Page(view))
	default:
		http.Redirect(w, r, view.Path+"#guests", http.StatusSeeOther)
	}
	return err
}
