// Package seamfake is a fake of Seam's access codes, with the paging and the limits that Seam's own fake lacks.
package seamfake

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/deliver/gate/fake"
)

const device, maxPage = "keypad-1", 200

type object = map[string]any

type request struct {
	Device     string `json:"device_id"`
	ID         string `json:"access_code_id"`
	Cursor     string `json:"page_cursor"`
	Code, Name string
	Since      time.Time
}

var perMinute = map[string]int{"/access_codes/create": 10, "/access_codes/update": 10, "/access_codes/delete": 20, "/access_codes/unmanaged/delete": 20}

type server struct {
	constraints []object
	calls       map[string][]time.Time
}

// New returns a workspace with one empty keypad, which has these constraints on its codes.
func New(now func() time.Time, constraints ...string) *fake.Gate {
	s := &server{calls: map[string][]time.Time{}}
	for _, constraint := range constraints {
		s.constraints = append(s.constraints, object{"constraint_type": constraint})
	}
	return fake.New(now, s.answer, func(address string) map[string]string {
		return map[string]string{"base_url": address, "api_key": fake.Secret, "device_id": device}
	})
}

func failure(status int, kind string, body []byte) (int, any) {
	return status, object{"ok": false, "error": object{"type": kind, "message": string(body)}}
}

func (s *server) answer(r *http.Request, body []byte, state *fake.State) (int, any) {
	var in request
	path := r.URL.Path
	s.calls[path] = slices.DeleteFunc(s.calls[path], func(at time.Time) bool { return state.Now.Sub(at) >= time.Minute })
	switch limit := perMinute[path]; {
	case r.Header.Get("Authorization") != "Bearer "+fake.Secret:
		return failure(http.StatusUnauthorized, "unauthorized", body)
	case json.Unmarshal(body, &in) != nil:
		return failure(http.StatusBadRequest, "invalid_input", body)
	case in.Device != "" && in.Device != device:
		return failure(http.StatusNotFound, "device_not_found", body)
	case limit > 0 && len(s.calls[path]) >= limit:
		return failure(http.StatusTooManyRequests, "rate_limited", body)
	case limit > 0:
		s.calls[path] = append(s.calls[path], state.Now)
	}
	state.Remove(func(e *fake.Entry) bool { return e.Leaving && !e.Unseen })
	id, _ := strconv.ParseInt(in.ID, 10, 64)
	inFamily := func(e *fake.Entry) bool { return e.Sent != strings.Contains(path, "/unmanaged/") }
	entry := state.Find(func(e *fake.Entry) bool { return e.ID == id && inFamily(e) })
	switch {
	case in.ID != "" && entry == nil:
		return failure(http.StatusNotFound, "access_code_not_found", body)
	case in.Code != "" && state.Find(func(e *fake.Entry) bool { return e.Code == in.Code && e != entry }) != nil:
		return failure(http.StatusConflict, "duplicate_access_code", body)
	}
	switch path {
	case "/devices/list":
		return http.StatusOK, object{"devices": []object{{
			"device_id": device, "display_name": "Front keypad", "can_program_online_access_codes": true,
			"properties": object{"supported_code_lengths": []int{4, 5, 6, 7, 8}, "code_constraints": s.constraints},
		}}}
	case "/access_codes/list", "/access_codes/unmanaged/list":
		return http.StatusOK, page(slices.DeleteFunc(slices.Clone(state.Entries), func(e *fake.Entry) bool { return !inFamily(e) }), in.Cursor)
	case "/events/list":
		return http.StatusOK, events(state, in.Since)
	case "/access_codes/get", "/access_codes/unmanaged/get":
		return http.StatusOK, object{"access_code": present(entry)}
	case "/access_codes/create":
		entry = state.Add(fake.Entry{Name: in.Name, Code: in.Code, Sent: true})
	case "/access_codes/update":
		entry.Code = in.Code
	case "/access_codes/delete", "/access_codes/unmanaged/delete":
		entry.Leaving = true
	default:
		return failure(http.StatusNotFound, "not_found", body)
	}
	state.Writes++
	entry.Unseen = true
	shown := *entry
	return http.StatusOK, object{"ok": true, "access_code": present(&shown)}
}

func present(e *fake.Entry) object {
	status, errors := "set", []object{}
	if e.Fault != "" {
		errors = append(errors, object{"error_code": e.Fault, "message": "failed for " + e.Code})
	}
	switch {
	case !e.Sent: // an unmanaged code has no other status
	case e.Leaving:
		status = "removing"
	case e.Unseen || e.Fault != "":
		status = "setting"
	}
	e.Unseen = false
	return object{"access_code_id": strconv.FormatInt(e.ID, 10), "device_id": device, "code": e.Code, "name": e.Name, "status": status, "errors": errors}
}

func page(entries []*fake.Entry, cursor string) object {
	from, _ := strconv.Atoi(cursor)
	to, codes := min(from+maxPage, len(entries)), []object{}
	for _, e := range entries[min(from, to):to] {
		codes = append(codes, present(e))
	}
	return object{"access_codes": codes, "pagination": object{"has_next_page": to < len(entries), "next_page_cursor": strconv.Itoa(to)}}
}

func events(state *fake.State, since time.Time) object {
	listed := []object{}
	for _, press := range state.Presses {
		event := object{"event_type": "lock.access_denied", "occurred_at": press.At}
		if press.Entry != 0 {
			event["event_type"], event["access_code_id"] = "lock.unlocked", strconv.FormatInt(press.Entry, 10)
		}
		if !press.At.Before(since) {
			listed = append(listed, event)
		}
	}
	return object{"events": listed}
}
