package idempotency_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/ops/idempotency"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestAWriteRunsOnceForEachKey(t *testing.T) {
	clock := storetest.NewClock()
	db := storetest.Open(t, clock.Now)
	runs := 0
	write := idempotency.Write[int]{Run: func(*store.Tx) (int, []domain.LocationID, error) {
		runs++
		return runs, []domain.LocationID{1}, nil
	}}
	// It is long enough to be stored compressed.
	body := func(run int) string { return fmt.Sprintf(`{"run":%d%8000s}`, run, "") }
	first := idempotency.Request{Owner: "company 1", Key: "k", Hash: "a"}
	elsewhere := domain.Scope{Limited: true, Locations: []domain.LocationID{2}}
	for _, step := range []struct {
		name    string
		after   time.Duration
		request idempotency.Request
		fails   bool
		wantRun int // zero for a refusal
	}{
		{"a failure is not kept", 0, first, true, 1},
		{"first", 0, first, false, 2},
		{"retry", time.Hour, first, false, 2},
		{"another request", 0, idempotency.Request{Owner: "company 1", Key: "k", Hash: "b"}, false, 0},
		{"another owner", 0, idempotency.Request{Owner: "company 2", Key: "k", Hash: "a"}, false, 3},
		{"expired", idempotency.KeptFor, first, false, 4},
		{"a token that cannot reach the place", 0, idempotency.Request{Owner: "company 1", Key: "k", Hash: "a", Reach: elsewhere}, false, 0},
	} {
		clock.Advance(step.after)
		reply, err := idempotency.Do(t.Context(), db, step.request, write, func(run int) (idempotency.Reply, error) {
			return idempotency.Reply{Status: http.StatusOK, Body: []byte(body(run)), Failed: step.fails}, nil
		})
		if refused := fault.Is(err, fault.Conflict); refused != (step.wantRun == 0) || !refused && string(reply.Body) != body(step.wantRun) {
			t.Errorf("%s: got %.12s, %v", step.name, reply.Body, err)
		}
	}
}
