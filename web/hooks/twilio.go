package hooks

import (
	"io"
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/oklog/ulid/v2"

	"hasp/internal/base/fault"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/twilio"
)

const maxCallbackBytes = 64 << 10

// MountTwilio adds the routes by which Twilio reports on texts and passes on replies.
func MountTwilio(r chi.Router, messages *message.Service, log *slog.Logger) {
	route := func(path string, receive func(r *http.Request, account string, c twilio.Callback) error) {
		r.Post(message.TwilioPrefix+"{account}"+path, func(w http.ResponseWriter, r *http.Request) {
			account := chi.URLParam(r, "account")
			r.Body = http.MaxBytesReader(w, r.Body, maxCallbackBytes)
			var err error
			if _, malformed := ulid.ParseStrict(account); malformed != nil {
				err = fault.Missing("Twilio account")
			} else if r.ParseForm() != nil {
				err = fault.New(fault.Invalid, "The form did not arrive whole, or is over %d kB.", maxCallbackBytes>>10)
			} else {
				err = receive(r, account, twilio.Callback{URL: messages.URL(r.URL.RequestURI()), Form: r.PostForm, Signature: r.Header.Get(twilio.SignatureHeader)})
			}
			if err != nil {
				refuse(w, r, log, err)
				return
			}
			w.Header().Set("Content-Type", "text/xml")
			_, _ = io.WriteString(w, "<Response/>") // which tells Twilio to send no reply
		})
	}
	route("/status", func(r *http.Request, account string, c twilio.Callback) error {
		return messages.ReceiveStatus(r.Context(), account, r.URL.Query().Get("message"), c)
	})
	route("/incoming", func(r *http.Request, account string, c twilio.Callback) error {
		return messages.ReceiveText(r.Context(), account, c)
	})
}
