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
	store := sessions.NewCookieStore(a.Key.Derive("cookie signing"), a.Key.Derive("cookie encryption"))
	// Every option is set, because the library's defaults have changed between versions.
	store.Options = &sessions.Options{
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	}
	store.MaxAge(int(lifetime.Seconds()))
	c := cookie{name, store}
	c.encodeWith(bareString{})
	return c
}

func (c cookie) encodeWith(s securecookie.Serializer) {
	for _, codec := range c.store.Codecs {
		codec.(*securecookie.SecureCookie).SetSerializer(s)
	}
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

// bareString writes a cookie's one value as it is, because gob builds a decoder for every request.
// It still reads gob, so that an upgrade signs nobody out. No gob stream begins with a zero byte.
type bareString struct{ securecookie.GobEncoder }

// sessionValues is the type in which the library holds a cookie's contents.
type sessionValues = map[any]any

func (bareString) Serialize(values any) ([]byte, error) {
	return append([]byte{0}, values.(sessionValues)[cookieValue].(string)...), nil
}

func (s bareString) Deserialize(encoded []byte, values any) error {
	if len(encoded) == 0 || encoded[0] != 0 {
		return s.GobEncoder.Deserialize(encoded, values)
	}
	(*values.(*sessionValues))[cookieValue] = string(encoded[1:])
	return nil
}
