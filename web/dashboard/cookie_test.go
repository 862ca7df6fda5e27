package dashboard

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gorilla/securecookie"

	"hasp/internal/app/apptest"
)

func TestACookieIsReadAsWrittenNowAndAsReleased(t *testing.T) {
	install := apptest.Open(t)
	c := newCookie(install.App, "hasp_session", time.Hour)
	reply := httptest.NewRecorder()
	install.Must(c.write(reply, "a token"))
	bare, err := securecookie.New(install.Key.Derive("cookie signing"), install.Key.Derive("cookie encryption")).
		SetSerializer(securecookie.NopEncoder{}).Encode("hasp_session", []byte("\x00a token"))
	install.Must(err)
	for name, header := range map[string]string{"released": "hasp_session=" + bare, "new": reply.Header().Get("Set-Cookie")} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.Header.Set("Cookie", header)
		if got := c.read(request); got != "a token" {
			t.Errorf("a %s cookie reads as %q", name, got)
		}
	}
}
