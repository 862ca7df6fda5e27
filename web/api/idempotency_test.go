package api_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
	"hasp/internal/store"
	"hasp/web/api/apitest"
)

const key = "Idempotency-Key"

func roster(first, last int) string {
	var items []string
	for n := first; n <= last; n++ {
		items = append(items, fmt.Sprintf(`"crm_unit_id": "U%d", "unit_name": "A%[1]d", "balance_due": 0, "paid_through_date": "2026-06-30",
			"tenant": {"first_name": "Ada", "last_name": "Lovell", "phone": "202-555-01%02d"}, %s`, n, n%100, rentedBy(fmt.Sprint("T", n))))
	}
	return bulk(items...)
}

func TestRetriesAtOnceApplyOnce(t *testing.T) {
	w := newWorld(t)
	replies := make([]apitest.Reply, 6)
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() { replies[i] = w.Send("PATCH /units", roster(1, 50), key, "k") })
	}
	all.Wait()
	replayed := 0
	for _, reply := range replies {
		equal(t, "body", string(reply.Is(200, "data.created", "50").Body), string(replies[0].Body))
		replayed += len(reply.Header.Values("Idempotent-Replayed"))
	}
	equal(t, "replays", replayed, 5)
	equal(t, "runs", len(w.runs()), 1)
}

func TestAKeyIsForOneRequestForADay(t *testing.T) {
	w := newWorld(t)
	unit, other := w.push("U1", rentedBy("T1")), w.push("U2")
	for _, bad := range []string{"", strings.Repeat("k", 256), "\xff"} {
		w.Send("DELETE "+unit+"/tenancy", "", key, bad).Names(key)
	}
	w.Send("PATCH "+unit, `{"lockout": 1}`, key, "k").Is(422)
	w.Send("PATCH /units", bulk(`"crm_unit_id": "U3", `+at("west")), key, "k").Is(422) // failures are not kept
	w.Send("PATCH "+unit, `{"lockout": true, "balance_due": 5}`, key, "k").Is(200)
	w.Send("PATCH "+unit, `{"lockout": false}`, key, "k").Is(409, "code", "idempotency_key_reused")
	w.Send("PATCH "+other, `{"lockout": true, "balance_due": 5}`, key, "k").Is(409, "code", "idempotency_key_reused")
	w.rival().Send("POST /units", `{"name": "A1"}`, key, "k").Is(201)

	w.Send("PATCH "+unit, `{"lockout": false}`).Is(200)
	w.Clock.Advance(24*time.Hour - time.Second)
	w.partner(apitoken.Scopes).Send("PATCH "+unit, `{"balance_due":5,"lockout":true}`, key, "k").Is(200, "data.lockout", "true")
	w.Get(unit).Is(200, "data.lockout", "false")
	w.Clock.Advance(time.Second)
	w.Send("PATCH "+unit, `{"auction": true}`, key, "k").Is(200, "data.access_state", "auction")
}

func TestTheCallerIsAuthorisedBeforeAReplay(t *testing.T) {
	w := newWorld(t)
	unit := w.push("U1")
	w.Send("PATCH "+unit, `{"auction": true}`, key, "k").Is(200)
	w.Send("POST /units", `{"name": "A1"}`, key, "c").Is(201)
	elsewhere := w.partner(apitoken.Scopes, w.site("south"))

	w.partner([]apitoken.Scope{apitoken.ReadUnits}).Send("PATCH "+unit, `{"auction": true}`, key, "k").Is(403)
	elsewhere.Send("PATCH "+unit, `{"auction": true}`, key, "k").Is(404)
	elsewhere.Send("POST /units", `{"name": "A1"}`, key, "c").Is(409, "code", "idempotency_key_reused")
	elsewhere.Get("/units").Is(200, "data", "[]")
}

func TestExpiredRepliesAndTokensAreDeleted(t *testing.T) {
	w := newWorld(t)
	start := w.Clock.Now()
	w.Send("PATCH /units", roster(1, 1), key, "old").Is(200)
	old := w.SignIn("T1")
	w.Clock.Advance(idempotency.KeptFor)
	w.Send("PATCH /units", roster(1, 1), key, "new").Is(200)
	fresh := w.SignIn("T1")
	w.Must(idempotency.DeleteExpired(t.Context(), w.DB))
	w.Must(w.Tokens.DeleteExpired(t.Context()))

	w.Clock.Set(start) // when both would still count, if they were there
	for name, client := range map[string]apitest.Client{"old": old, "new": fresh} {
		w.Must(w.DB.Read(t.Context(), func(tx *store.Tx) error {
			_, err := tx.IdempotentReply(fmt.Sprint("company ", w.company.ID), name)
			equal(t, name+" reply is gone", fault.Is(err, fault.NotFound), name == "old")
			_, err = tx.AppToken(crypt.Hash(client.Token))
			equal(t, name+" token is gone", fault.Is(err, fault.NotFound), name == "old")
			return nil
		}))
	}
}
