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
}

// cookieMark begins every value. Released cookies have it, so an upgrade signs nobody out.
const cookieMark = "\x00"

func newCookie(a *app.App, name string, lifetime time.Duration) cookie {
	store := sessions.NewCookieStore(a.Key.Derive("cookie signing"), a.Key.Derive("cookie encryption"))
	// Every option is set, because the library's defaults have changed between versions.
	store.Options = &sessions.Options{
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	}
	store.MaxAge(int(lifetime.Seconds()))
	// One string needs no encoding, and the default, gob, would build a decoder for every request.
	store.Codecs[0].(*securecookie.SecureCookie).SetSerializer(securecookie.NopEncoder{})
	return cookie{name, store}
}

// read returns "" for a cookie that is absent, expired or not ours.
func (c cookie) read(r *http.Request) string {
	var plain []byte
	if sent, err := r.Cookie(c.name); err != nil || securecookie.DecodeMulti(c.name, sent.Value, &plain, c.store.Codecs...) != nil {
		return ""
	}
	if value, ours := strings.CutPrefix(string(plain), cookieMark); ours {
		return value
	}
	return ""
}

func (c cookie) write(w http.ResponseWriter, value string) error {
	sealed, err := securecookie.EncodeMulti(c.name, []byte(cookieMark+value), c.store.Codecs...)
	if err == nil {
		http.SetCookie(w, sessions.NewCookie(c.name, sealed, c.store.Options))
	}
	return err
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
