package pmssync_test

import (
	"io"
	"path"
	"testing"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

// delivery returns the connection's ULID and the vendor's webhook about a unit.
func (s site) delivery(kind fake.EventKind, id string, unit fake.Unit) (string, pms.Delivery) {
	setup, err := s.Sync.SetupOf(s.T.Context(), s.Admin, s.Place.ULID)
	s.Must(err)
	request, err := s.Server.Notify(setup.WebhookPath, setup.WebhookSecret, fake.Event{Kind: kind, ID: id, At: s.Clock.Now(), Unit: unit})
	s.Must(err)
	body, err := io.ReadAll(request.Body)
	s.Must(err)
	return path.Base(setup.WebhookPath), pms.Delivery{Header: request.Header, URLSecret: setup.WebhookSecret, Body: body}
}

func (s site) notify(kind fake.EventKind, id string, unit fake.Unit) {
	s.T.Helper()
	connection, delivery := s.delivery(kind, id, unit)
	s.Must(s.Sync.Receive(s.T.Context(), connection, delivery))
	s.Settle()
}

func (s site) retryFailed() {
	s.T.Helper()
	connection := s.health().Connection.ID
	failed := pmssynctest.Read(s.Site, func(tx *store.Tx) ([]domain.Webhook, error) {
		return tx.Webhooks(connection, domain.WebhookFailed, domain.Page{})
	})
	if len(failed) != 1 || failed[0].Error == "" {
		s.T.Fatalf("failed webhooks: %+v, want one with its cause", failed)
	}
	s.Must(s.Sync.RetryWebhook(s.T.Context(), s.Admin, s.Place.ULID, failed[0].ULID))
	s.Settle()
	equal(s.T, "failed webhooks after a retry", s.health().FailedWebhooks, 0)
}

func TestMovesAreReadAgain(t *testing.T) {
	for _, vendor := range []string{storedge, cubby} {
		t.Run(vendor, func(t *testing.T) {
			s := connected(t, vendor, 1)
			left := s.PMS.Unit("A1")
			s.Must(s.PMS.MoveOut("A1"))
			s.notify(fake.MovedOut, "1", left)
			s.wantOutcome("A1", access.Vacant)

			s.Must(s.PMS.MoveIn("A1", s.PMS.AddTenant(fake.Tenant{First: "Kim", Last: "Sample"}), s.today()))
			s.notify(fake.MovedIn, "2", s.PMS.Unit("A1"))
			s.notify(fake.MovedOut, "3", left) // late
			s.wantOutcome("A1", access.Active)
		})
	}
}

func TestAWebhookNeedsItsSecret(t *testing.T) {
	s := connected(t, storedge, 1)
	connection, delivery := s.delivery(fake.OverlockApplied, "1", s.PMS.Unit("A1"))
	refused(t, s.Sync.Receive(t.Context(), connection, pms.Delivery{Body: delivery.Body, URLSecret: "guess"}), fault.Unauthenticated)
	_, err := s.Sync.Disconnect(t.Context(), s.Admin, s.Place.ULID, domain.Pull)
	s.Must(err)
	s.Connect(storedge)
	refused(t, s.Sync.Receive(t.Context(), connection, delivery), fault.NotFound)
	s.Settle()
	s.wantOutcome("A1", access.Active)
}

func TestAFailedWebhookCanBeRetried(t *testing.T) {
	s := connected(t, storedge, 1)
	left := s.PMS.Unit("A1")
	s.Must(s.PMS.MoveOut("A1"))
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Outage})
	s.notify(fake.MovedOut, "1", left)
	s.wantOutcome("A1", access.Active)
	s.PMS.Heal()
	s.retryFailed()
	s.wantOutcome("A1", access.Vacant)
}

func TestAnUnreadableWebhookIsListedAndItsRetrySweeps(t *testing.T) {
	s := connected(t, storedge, 1)
	connection, delivery := s.delivery(fake.MovedOut, "1", s.PMS.Unit("A1"))
	delivery.Body = []byte("<html>")
	refused(t, s.Sync.Receive(t.Context(), connection, delivery), fault.Invalid)
	s.Must(s.PMS.MoveOut("A1"))
	s.retryFailed()
	s.wantOutcome("A1", access.Vacant)
}

func TestAnOverlockWaitsForItsUnit(t *testing.T) {
	s := connected(t, storedge, 1)
	s.PMS.AddUnit(fake.Unit{Name: "B1", TenantID: s.PMS.Unit("A1").TenantID, MoveIn: s.today().AddDays(-30)})
	s.notify(fake.OverlockApplied, "1", s.PMS.Unit("B1"))
	s.Sweep()
	s.retryFailed()
	s.wantOutcome("B1", access.PMSLockout)
}

func TestWebhooksAreKeptWhilePaused(t *testing.T) {
	s := connected(t, storedge, 1)
	s.Must(s.Sync.Pause(t.Context(), s.Admin, s.Place.ULID))
	equal(t, "next due", s.health().Connection.DueAt, time.Time{})
	s.notify(fake.OverlockApplied, "1", s.PMS.Unit("A1"))
	s.wantOutcome("A1", access.Active)
	s.Must(s.Sync.Resume(t.Context(), s.Admin, s.Place.ULID))
	s.Settle()
	s.wantOutcome("A1", access.PMSLockout)
}
