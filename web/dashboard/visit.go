package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/web/request"
)

const (
	pageSize = 50
	maxPage  = 1_000_000
)

// visit is one request to the dashboard.
type visit struct {
	ctx     context.Context
	actor   permission.Actor
	session account.Session
	// location is the one in the URL, else the person's only one, else zero.
	// A page about something at one location sets it, for the side bar.
	location domain.Location

	d      *Dashboard
	w      http.ResponseWriter
	r      *http.Request
	values url.Values

	previewing bool            // a form has come in the URL, to be previewed and never acted on
	spanned    domain.Revision // of every location, on a live page that spans them
}

// identify finds out who is signed in.
func (v *visit) identify() (err error) {
	token := v.d.cookies.session.read(v.r)
	if token == "" {
		return account.ErrSignedOut
	}
	if v.session, err = v.d.Accounts.Session(v.ctx, token); err != nil {
		return err
	}
	v.actor, v.location = v.session.Actor(), v.session.SoleLocation
	return nil
}

// param returns a part of the path, such as {unit}.
func (v *visit) param(name string) string { return chi.URLParam(v.r, name) }

// query returns a parameter of the URL.
func (v *visit) query(name string) string { return strings.TrimSpace(v.values.Get(name)) }

// page returns the page of a list that ?page= asks for.
func (v *visit) page() domain.Page { return v.pageOf(pageSize) }

func (v *visit) pageOf(size int) domain.Page {
	number, _ := strconv.Atoi(v.query("page"))
	return domain.Page{Number: min(max(number, 1), maxPage), Size: size}
}

// before returns where the page of a log that ?before= asks for begins. Anything but a number means the newest.
func (v *visit) before() int64 {
	id, _ := strconv.ParseInt(v.query("before"), 10, 64)
	return id
}

func (v *visit) posted() bool { return v.r.Method == http.MethodPost }

func (v *visit) htmx() bool { return v.r.Header.Get("HX-Request") == "true" }

func (v *visit) client() account.Client {
	return account.Client{Address: request.Address(v.r), UserAgent: v.r.UserAgent()}
}

// absolute returns a path as an address to be used elsewhere.
func (v *visit) absolute(path string) string {
	return cmp.Or(v.d.Config.PublicURL, "http://"+v.r.Host) + path
}

// origin returns the page on which the person made this request, or "" if the browser does not say.
func (v *visit) origin() string {
	page, err := url.Parse(cmp.Or(v.r.Header.Get("HX-Current-URL"), v.r.Referer()))
	if err != nil || page.Path == "" {
		return ""
	}
	return localPath(page.RequestURI())
}

// localPath returns s if it is a path on this site, and otherwise "".
// Browsers read a backslash as a slash, and skip tabs and line breaks.
func localPath(s string) string {
	if !strings.HasPrefix(s, "/") || strings.HasPrefix(s, "//") || strings.ContainsAny(s, "\\\t\r\n") {
		return ""
	}
	return s
}
