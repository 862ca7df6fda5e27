package dashboard

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gorilla/securecookie"

	"hasp/internal/app/apptest"
)

func TestACookieIsReadInBothOfItsEncodings(t *testing.T) {
	install := apptest.Open(t)
	reader := newCookie(install.App, "hasp_session", time.Hour)
	for name, encoding := range map[string]securecookie.Serializer{"bare": bareString{}, "gob": securecookie.GobEncoder{}} {
		writer := newCookie(install.App, "hasp_session", time.Hour)
		writer.encodeWith(encoding)
		reply, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		install.Must(writer.write(reply, request, "a token"))
		request.Header.Set("Cookie", reply.Header().Get("Set-Cookie"))
		if got := reader.read(request); got != "a token" {
			t.Errorf("a %s cookie reads as %q", name, got)
		}
	}
}
