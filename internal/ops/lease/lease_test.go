package lease_test

import (
	"testing"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/ops/lease"
	"hasp/internal/store/storetest"
)

func TestAClaimIsOneServersUntilItEndsOrLapses(t *testing.T) {
	clock := storetest.NewClock()
	board := lease.NewBoard[string](storetest.Open(t, clock.Now), crypt.NewKey(), "chores")
	claim := func(wantWon bool) *lease.Claim[string] {
		t.Helper()
		c, err := board.Claim(t.Context(), "sweep", "begun")
		if err != nil || (c != nil) != wantWon {
			t.Fatalf("claiming gave %v, %v", c, err)
		}
		return c
	}
	says := func(want string) {
		t.Helper()
		if got, err := board.Read(t.Context(), "sweep"); got != want || err != nil {
			t.Fatalf("the notice says %q, want %q: %v", got, want, err)
		}
	}

	first := claim(true)
	claim(false)
	first.Update("half done")
	says("half done")
	first.Release()
	says("")

	second := claim(true)
	first.Update("too late")
	first.Release()
	says("begun")
	second.Leave("done", time.Minute)
	second.Release()
	clock.Advance(time.Minute - time.Second)
	says("done")
	claim(false)
	clock.Advance(time.Second)
	says("")
	claim(true).Release()
}
