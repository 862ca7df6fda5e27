// Package hooks receives webhooks from PMSs and from Twilio. Each has its own signature, so there is no session here.
package hooks

import (
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/oklog/ulid/v2"

	"hasp/internal/base/fault"
	"hasp/internal/source/pms"
	"hasp/internal/source/pmssync"
	"hasp/web/request"
)

const maxBodyBytes = 1 << 20

// Mount adds the webhook routes.
func Mount(r chi.Router, sync *pmssync.Service, log *slog.Logger) {
	handler := func(w http.ResponseWriter, r *http.Request) {
		err := receive(w, r, sync)
		if err == nil {
			_, _ = io.WriteString(w, "ok\n") // the event is stored, whether or not the PMS hears so
			return
		}
		refuse(w, r, log, err)
	}
	r.Post(pmssync.WebhookPrefix+"{connection}", handler)
	r.Post(pmssync.WebhookPrefix+"{connection}/{secret}", handler)
}

func refuse(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) {
	refusal, ok := fault.As(err)
	if !ok {
		refusal = fault.New(fault.Internal, "The event was not stored. Send it again.")
	}
	status := request.Status(refusal.Kind)
	if status >= http.StatusInternalServerError {
		log.Error("a webhook was not stored", "id", request.ID(r.Context()), "error", err)
	}
	http.Error(w, refusal.Message, status)
}

func receive(w http.ResponseWriter, r *http.Request, sync *pmssync.Service) error {
	connection := chi.URLParam(r, "connection")
	if _, err := ulid.ParseStrict(connection); err != nil {
		return fault.Missing("PMS connection")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.New(fault.TooLarge, "The body is over the limit of %d MB.", maxBodyBytes>>20)
	}
	if err != nil {
		return fault.New(fault.Invalid, "The body did not arrive whole.")
	}
	return sync.Receive(r.Context(), connection, pms.Delivery{Header: r.Header, URLSecret: chi.URLParam(r, "secret"), Body: body})
}
