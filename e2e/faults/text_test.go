//go:build unix

package faults_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/deliver/notice"
	"hasp/internal/deliver/twilio/twiliofake"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// On PostgreSQL a second server is running all along. On SQLite one is started after the kill.
func TestAKillInMidSendSendsNoTextTwice(t *testing.T) {
	t.Parallel()
	const tenants, killAt = 20, 7
	twilio := twiliofake.Start(t)
	i := apptest.Open(t, func(c *app.Config) { c.Messages.Texts.AllowPrivate = true })
	i.Clock.Set(time.Now().Add(-time.Minute))
	company := i.Company("Harbor Storage")
	at, admin := i.Location(company, "Wharf Street"), i.Actor(company, permission.Admin)
	i.Must(i.Messages.SaveTwilio(t.Context(), admin, twilio.Settings()))
	for _, edit := range []notice.Edit{notice.Delivery(true, false, true, "3"), notice.Turn(domain.NoticeBack, true)} {
		i.Must(i.Notices.Change(t.Context(), admin, at.ULID, edit, ""))
	}
	for n := range tenants {
		unit := i.Let(at, fmt.Sprint("A", n), fmt.Sprint("Tenant", n), fmt.Sprintf("+120255501%02d", n), fact.Update{Lockout: fact.Set(true)})
		i.Apply(at, apply.Batch{Changes: []apply.Change{{Unit: unit.ID, Update: fact.Update{Lockout: fact.Set(false)}}}})
	}

	var accepted atomic.Int32
	stalled := make(chan twiliofake.Text, 1)
	twilio.BeforeReply(func(text twiliofake.Text, r *http.Request) {
		if accepted.Add(1) == killAt {
			stalled <- text
			<-r.Context().Done()
		}
	})
	install := &binary.Install{T: t, Dir: i.Config.DataDir, Env: []string{"HASP_DATABASE=" + i.Config.Database, "HASP_ALLOW_PRIVATE_TEXTS=true"}}
	servers := []*binary.Server{install.Serve()}
	if storetest.OnPostgres() {
		servers = append(servers, install.Serve())
	}
	binary.Eventually(t, "a text is on its way", func() bool { return len(stalled) > 0 })
	inFlight := <-stalled
	servers[slices.IndexFunc(servers, func(s *binary.Server) bool { return strings.HasPrefix(inFlight.StatusCallback, s.URL+"/") })].Kill()
	if len(servers) == 1 {
		install.Serve()
	}

	count := func(status domain.MessageStatus) int {
		n, err := store.Reading(t.Context(), i.DB, func(tx *store.Tx) (int, error) {
			return tx.CountMessages(domain.Everything, store.MessageFilter{Statuses: []domain.MessageStatus{status}})
		})
		i.Must(err)
		return n
	}
	binary.Eventually(t, "the rest are sent, and one is in doubt", func() bool { return count(domain.MessageSent) == tenants-1 && count(domain.MessageUnsure) == 1 })
	texts, phones := twilio.Take(), map[string]bool{}
	for _, text := range texts {
		phones[text.To] = true
	}
	if len(texts) != tenants || len(phones) != tenants {
		t.Errorf("%d texts went to %d phones, want one each to %d", len(texts), len(phones), tenants)
	}
}
