// Package opentechfake is a fake of one OpenTech INSOMNIAC CIA facility.
package opentechfake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hasp/internal/deliver/gate/fake"
)

const facility, token = "4107", "fake-gate-token-c39e04"

type object = map[string]any

type request struct {
	UnitID                                      int
	UnitNumber, AccessCode, FirstName, LastName string
	IsTenant, SuppressCommands                  bool
}

// server numbers its units from 1. A unit is disabled when its visitors are suspended.
type server struct {
	units  []string
	ids    map[string]int
	sparse bool
}

func (s *server) unitID(name string) int {
	if s.ids[name] == 0 {
		s.units = append(s.units, name)
		s.ids[name] = len(s.units)
	}
	return s.ids[name]
}

// New returns an empty facility.
func New(now func() time.Time) *fake.Gate { return serve(now, &server{ids: map[string]int{}}) }

// NewSparse is New without what is least sure of the API: one unit's visitors, isLockedOut, and the id of a new unit.
func NewSparse(now func() time.Time) *fake.Gate {
	return serve(now, &server{ids: map[string]int{}, sparse: true})
}

func serve(now func() time.Time, s *server) *fake.Gate {
	return fake.New(now, s.answer, func(address string) map[string]string {
		return map[string]string{
			"base_url": address, "auth_url": address, "facility_id": facility, "holding_unit": "PASSES",
			"username": fake.Secret, "password": fake.Secret, "client_id": "hasp", "client_secret": fake.Secret,
		}
	})
}

func (s *server) answer(r *http.Request, body []byte, state *fake.State) (int, any) {
	if r.URL.Path == "/auth/token" {
		if form, _ := url.ParseQuery(string(body)); form.Get("password") != fake.Secret || form.Get("grant_type") != "password" {
			return http.StatusBadRequest, object{"error": "invalid_grant"}
		}
		return http.StatusOK, object{"access_token": token, "expires_in": 3600}
	}
	var in request
	path, ours := strings.CutPrefix(r.URL.Path, "/facilities/"+facility)
	switch {
	case r.Header.Get("Authorization") != "Bearer "+token:
		return http.StatusUnauthorized, nil
	case !ours:
		return http.StatusNotFound, nil
	case r.Header.Get("Api-Version") != "2.0", len(body) > 0 && json.Unmarshal(body, &in) != nil, in.SuppressCommands:
		return http.StatusBadRequest, string(body)
	case r.Method == http.MethodGet:
		return s.get(path, state)
	case path == "/units" && len(in.UnitNumber) <= 9:
		if id := s.unitID(in.UnitNumber); !s.sparse {
			return http.StatusOK, object{"unit": object{"id": id, "unitNumber": in.UnitNumber, "status": "Vacant"}}
		}
		return http.StatusOK, object{}
	}
	reply := s.post(append(strings.Split(path, "/"), "", "")[1:], in, state)
	if reply == nil {
		return http.StatusBadRequest, string(body)
	}
	state.Writes++
	return http.StatusOK, reply
}

func disabled(state *fake.State, unit string) bool {
	return state.Find(func(e *fake.Entry) bool { return e.Unit == unit && e.Suspended }) != nil
}

func (s *server) get(path string, state *fake.State) (int, any) {
	listed := []object{}
	switch path {
	case "":
		return http.StatusOK, object{"id": facility}
	case "/timegroups", "/accessprofiles":
		listed = append(listed, object{"id": 7, "name": "Daytime"})
	case "/units":
		status := map[string]string{}
		for _, e := range state.Entries {
			s.unitID(e.Unit) // the console makes units too
			if e.Suspended {
				status[e.Unit] = "Delinquent"
			} else if status[e.Unit] == "" {
				status[e.Unit] = "Rented"
			}
		}
		for i, name := range s.units {
			listed = append(listed, object{"id": i + 1, "unitNumber": name, "status": cmp.Or(status[name], "Vacant")})
		}
	case "/visitors":
		for _, e := range state.Entries {
			listed = append(listed, s.present(e))
		}
	default:
		var id int
		if _, err := fmt.Sscanf(path, "/units/%d/visitors", &id); err != nil || s.sparse || id < 1 || id > len(s.units) {
			return http.StatusNotFound, nil
		}
		for _, e := range state.Entries {
			if e.Unit == s.units[id-1] {
				listed = append(listed, s.present(e))
			}
		}
	}
	return http.StatusOK, listed
}

func (s *server) present(e *fake.Entry) object {
	record := object{
		"id": e.ID, "unitId": s.unitID(e.Unit), "unitNumber": e.Unit, "name": e.Name, "code": e.Code,
		"isTenant": e.Tenant, "isPortalVisitor": e.Console,
	}
	if !s.sparse {
		record["isLockedOut"] = e.Suspended
	}
	return record
}

// post returns nil for what it refuses.
func (s *server) post(path []string, in request, state *fake.State) object {
	id, _ := strconv.ParseInt(path[1], 10, 64)
	visitor, action := state.Find(func(e *fake.Entry) bool { return e.ID == id }), path[2]
	if in.AccessCode != "" && state.Find(func(e *fake.Entry) bool { return e.Code == in.AccessCode && e != visitor }) != nil {
		return nil
	}
	switch {
	case path[0] == "units" && id > 0 && int(id) <= len(s.units):
		onUnit := func(e *fake.Entry) bool { return e.Unit == s.units[id-1] }
		if action == "vacate" {
			state.Remove(onUnit)
		}
		for _, e := range state.Entries {
			if onUnit(e) {
				e.Suspended = action == "disable"
			}
		}
	case path[0] == "visitors" && id == 0 && in.UnitID > 0 && in.UnitID <= len(s.units):
		unit, name := s.units[in.UnitID-1], strings.TrimSpace(in.FirstName+" "+in.LastName)
		return object{"visitor": s.present(state.Add(fake.Entry{Name: name, Unit: unit, Code: in.AccessCode, Tenant: in.IsTenant, Suspended: disabled(state, unit)}))}
	case visitor != nil && action == "update":
		visitor.Code = in.AccessCode
		return s.present(visitor)
	case visitor != nil && action == "remove" && !visitor.Tenant:
		state.Remove(func(e *fake.Entry) bool { return e == visitor })
	default:
		return nil
	}
	return object{}
}
