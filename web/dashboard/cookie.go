package dashboard

import (
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/securecookie"
	"github.com/gorilla/sessions"

	"hasp/internal/app"
	"hasp/internal/identity/account"
)

type cookies struct{ session, flash cookie }

func newCookies(a *app.App) cookies {
	return cookies{newCookie(a, "hasp_session", account.SessionLifetime), newCookie(a, "hasp_flash", time.Minute)}
}

// cookie holds one signed and encrypted string in the browser.
type cookie struct {
	name  string
	store *sessions.CookieStore
	bare  securecookie.Codec // reads the cookies of schema 10, a zero byte and the value, so that an upgrade signs nobody out
}

const cookieValue = "value"

func newCookie(a *app.App, name string, lifetime time.Duration) cookie {
	signing, encryption := a.Key.Derive("cookie signing"), a.Key.Derive("cookie encryption")
	store := sessions.NewCookieStore(signing, encryption)
	// Every option is set, because the library's defaults have changed between versions.
	store.Options = &sessions.Options{
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	}
	store.MaxAge(int(lifetime.Seconds()))
	bare := securecookie.New(signing, encryption).MaxAge(store.Options.MaxAge).SetSerializer(securecookie.NopEncoder{})
	return cookie{name, store, bare}
}

// read returns "" for a cookie that is absent, expired or not ours.
func (c cookie) read(r *http.Request) string {
	session, _ := c.store.New(r, c.name)
	value, _ := session.Values[cookieValue].(string)
	var old []byte
	if sent, err := r.Cookie(c.name); value == "" && err == nil && c.bare.Decode(c.name, sent.Value, &old) == nil {
		return strings.TrimPrefix(string(old), "\x00")
	}
	return value
}

func (c cookie) write(w http.ResponseWriter, r *http.Request, value string) error {
	session := sessions.NewSession(c.store, c.name)
	session.Options, session.Values[cookieValue] = c.store.Options, value
	return c.store.Save(r, w, session)
}

// take reads the cookie and removes it.
func (c cookie) take(w http.ResponseWriter, r *http.Request) string {
	value := c.read(r)
	if value != "" {
		expired := *c.store.Options
		expired.MaxAge = -1
		http.SetCookie(w, sessions.NewCookie(c.name, "", &expired))
	}
	return value
}
