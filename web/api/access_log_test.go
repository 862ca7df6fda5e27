package api_test

import (
	"fmt"
	"testing"

	"hasp/internal/identity/permission"
)

func attempt(key, when string) string {
	return fmt.Sprintf(`{"key": %q, "happened_at": %q, "reason": "Flat battery"}`, key, when)
}

func TestAccessLogs(t *testing.T) {
	w := newWorld(t)
	unit := w.push("A1", rentedBy("T1"), `"tenant": {"first_name": "Ada", "last_name": "Lovell"}`)
	lock, _ := w.fitLock(unit, "L1")
	app, onLock := w.SignIn("T1"), "POST /locks/"+lock.ULID+"/logs"
	onGate := "POST /entry-points/" + app.Get("/access").At("data.entry_points.0.id") + "/logs"

	app.Send(onLock, attempt("lock.open_successful", "2026-06-15T02:00:00Z"), key, "k").Is(201,
		"data.[unit_name,performer_type,performer_name]", `["A1","tenant","Ada Lovell"]`)
	w.SignIn("T1").Send(onLock, attempt("lock.open_successful", "2026-06-15T02:00:00Z"), key, "k").Is(201) // a replay
	app.Send(onLock, attempt("lock.open_successful", "2026-06-13 09:00")).Is(201, "data.happened_at", "2026-06-13T14:00:00Z")
	app.Send(onLock, attempt("lock.open_failure", "2026-06-15T16:00:00Z")).Is(201, "data.reason", "Flat battery")
	app.Send(onGate, `{"key": "entry_point.open_successful"}`).Is(201, "data.unit_id", "null", "data.hardware_name", "Front gate")
	w.staff(w.User(w.company, permission.Staff)).Send(onLock, attempt("lock.close_successful_confirmed", "2026-06-15T17:00:00Z"), key, "k").Is(201)
	w.Get(unit).Is(200, "data.last_accessed_at", "2026-06-15T02:00:00Z")

	app.Send(onLock, `{"key": "lock.open_failure"}`).Names("reason")
	app.Send(onLock, `{"key": "entry_point.open_successful"}`).Names("key")
	app.Send(onLock, `{"key": "lock.open_successful_confirmed"}`).Names("key")
	app.Send(onLock, attempt("lock.open_successful", "2026-06-17T00:00:00Z")).Names("happened_at")

	w.Get("/access-logs").Is(200, "data.#.performer_type", `["tenant","staff","tenant","tenant","tenant"]`, "data.0.key", "entry_point.open_successful")
	for query, total := range map[string]string{
		"filter[unit]=" + idOf(unit): "4", "key=lock.open_successful": "2", "from=2026-06-15": "4", "to=2026-06-14": "1",
		"to=2026-06-14&location=" + w.north.ULID: "2", "filter[from]=2026-06-15T16:00:00Z&filter[to]=2026-06-15T17:00:00Z": "2",
	} {
		w.Get("/access-logs?"+query).Is(200, "data.#", total, "meta.pagination.total", total)
	}
	w.Get("/access-logs?key=open").Names("key")
	w.Get("/access-logs?filter[from]=yesterday").Names("filter[from]")

	app.Send(onLock, attempt("lock.open_successful", "2026-06-15T19:00:00Z")).Is(201)
	w.Get(unit).Is(200, "data.last_accessed_at", "2026-06-15T18:00:00Z")
}

func TestOnlyHardwareThatWasTheirs(t *testing.T) {
	w := newWorld(t)
	unit := w.push("A1", rentedBy("T1"))
	theirs, _ := w.fitLock(unit, "L1")
	neighbours, _ := w.fitLock(w.push("A2", rentedBy("T2")), "L2")
	south := w.site("south")
	w.push("S1", rentedBy("T3"), at("south"))
	farGate := w.SignIn("T3").Get("/access").At("data.entry_points.0.id")
	app := w.SignIn("T1")
	const blocked = `{"key": "lock.open_blocked"}`

	app.Send("POST /locks/"+neighbours.ULID+"/logs", blocked).Is(403, "code", "hardware_not_yours")
	app.Send("POST /entry-points/"+farGate+"/logs", `{"key": "entry_point.open_blocked"}`).Is(403)
	app.Send("POST /locks/"+farGate+"/logs", blocked).Is(404)
	w.staff(w.User(w.company, permission.Staff, south)).Send("POST /locks/"+theirs.ULID+"/logs", blocked).Is(404)
	w.staff(w.User(w.company, permission.Support)).Send("POST /locks/"+theirs.ULID+"/logs", blocked).Is(403)

	w.Send("DELETE "+unit+"/tenancy", "").Is(200)
	replacement, _ := w.fitLock(unit, "L3")
	app.Send("POST /locks/"+theirs.ULID+"/logs", blocked).Is(201, "data.unit_name", "A1")
	app.Send("POST /locks/"+replacement.ULID+"/logs", blocked).Is(403)
}
