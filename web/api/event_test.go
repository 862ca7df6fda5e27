package api_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"hasp/internal/identity/apitoken"
)

func TestEventFeed(t *testing.T) {
	w := newWorld(t)
	w.Get("/events").Is(200, "data", "[]", "meta", `{"next_cursor":"0","has_more":false}`)
	w.push("A1", rentedBy("T1"), `"balance_due": 80, "paid_through_date": "2026-06-15"`)
	w.push("A1", `"balance_due": 90`) // no change of state or reason
	w.Clock.Advance(24 * time.Hour)
	w.Must(w.CatchUp(t.Context()))
	w.push("A1", `"occupied": false`)
	w.site("south")
	w.push("S1", at("south"))

	w.Get("/events?per_page=2").Is(200, "data.#.access_reason", `["active","delinquent"]`, "data.#.previous_access_reason", `[null,"active"]`,
		"data.#.via", `["api","clock"]`, "meta", `{"next_cursor":"2","has_more":true}`)
	w.Get("/events?after=2&per_page=2").Is(200, "data.#.[crm_unit_id,access_state,pms_tenant_id]", `[["A1","vacant","T1"],["S1","vacant",null]]`,
		"meta", `{"next_cursor":"4","has_more":false}`)
	w.partner(apitoken.Scopes, w.north).Get("/events?after=1").Is(200, "data.#.cursor", `["2","3"]`, "meta.next_cursor", "4")
	w.Get("/events?after=5").Names("after")
	w.Get("/events?after=x").Names("after")
}

func TestTheFeedMissesNothingWhileOthersWrite(t *testing.T) {
	w := newWorld(t)
	const sites, units = 3, 8
	var everyone sync.WaitGroup
	for s := range sites {
		code := fmt.Sprint("site ", s)
		w.site(code)
		everyone.Go(func() {
			for n := range units {
				w.Send("PATCH /units", bulk(fmt.Sprintf(`"crm_unit_id": "%d-%d", %s`, s, n, at(code))))
				w.Get("/events?per_page=100") // other readers number events too
			}
		})
	}
	written := make(chan struct{})
	go func() {
		everyone.Wait()
		close(written)
	}()

	seen, cursor := map[string]bool{}, "0"
	for last, more := false, true; more || !last; {
		select {
		case <-written:
			last = true
		default:
		}
		page := w.Get("/events?per_page=1&after=" + cursor).Is(200)
		if cursor, more = page.At("meta.next_cursor"), page.At("meta.has_more") == "true"; page.At("data.#") == "1" {
			seen[page.At("data.0.crm_unit_id")] = true
			equal(t, "cursor", cursor, fmt.Sprint(len(seen)))
		}
	}
	equal(t, "units seen", len(seen), sites*units)
}
