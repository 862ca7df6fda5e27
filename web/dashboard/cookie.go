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

const cookieValue = "value"

func newCookie(a *app.App, name string, lifetime time.Duration) cookie {
	signing, encryption := a.Key.Derive("cookie signing"), a.Key.Derive("cookie encryption")
	store := sessions.NewCookieStore(signing, encryption)
	// Every option is set, because the library's defaults have changed between versions.
	store.Options = &sessions.Options{
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	}
	store.MaxAge(int(lifetime.Seconds()))
	store.Codecs[0].(*securecookie.SecureCookie).SetSerializer(oneString{})
	return cookie{name, store}
}

// oneString writes a session as a zero byte and its one value. The library's gob would build a decoder for every request.
type oneString struct{}

func (oneString) Serialize(values any) ([]byte, error) {
	return []byte("\x00" + values.(map[any]any)[cookieValue].(string)), nil
}

func (oneString) Deserialize(data []byte, values any) error {
	if value, ours := strings.CutPrefix(string(data), "\x00"); ours {
		(*values.(*map[any]any))[cookieValue] = value
	}
	return nil
}

// read returns "" for a cookie that is absent, expired or not ours.
func (c cookie) read(r *http.Request) string {
	session, _ := c.store.New(r, c.name)
	value, _ := session.Values[cookieValue].(string)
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
