package seam

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
)

const pageSize, maxPages = 500, 200

// Seam keeps the codes that it made apart from those that it found on the device, which it can only read and delete.
const managed, unmanaged = "/access_codes", "/access_codes/unmanaged"

type accessCode struct {
	ID           string `json:"access_code_id"`
	Device       string `json:"device_id"`
	Code         domain.Code
	Name, Status string
	Errors       []struct {
		Code string `json:"error_code"`
	}
}

type oneCode struct {
	Code accessCode `json:"access_code"`
}

// Seam's own messages can quote the code, so these stand in for them.
var problems = map[string]string{
	"failed_to_set_on_device":            "Seam could not put the code on the keypad.",
	"failed_to_remove_from_device":       "Seam could not take the code off the keypad.",
	"duplicate_code_on_device":           "The keypad already has this code in another entry.",
	"no_space_for_access_code_on_device": "The keypad has no room for another code.",
	"device_offline":                     "The keypad is offline.",
}

func (d *device) entry(family string, c *accessCode) gate.Entry {
	e := gate.Entry{ID: c.ID, Label: c.Name, Code: c.Code, State: domain.Arriving, Marked: strings.HasSuffix(c.Name, " "+d.Mark), Fixed: family == unmanaged}
	switch c.Status {
	case "set":
		e.State = domain.Working
	case "removing":
		e.State = domain.Leaving
	case "unknown":
		e.Problem = "Seam has lost its connection to the keypad's account."
	}
	for _, failure := range c.Errors {
		e.Problem = cmp.Or(problems[failure.Code], e.Problem, "Seam reports a fault with this code.")
	}
	return e
}

func (d *device) Entries(ctx context.Context) ([]gate.Entry, error) {
	made, err := d.list(ctx, managed)
	if err != nil {
		return nil, err
	}
	found, err := d.list(ctx, unmanaged)
	listed := map[string]bool{}
	for i := range found {
		listed[found[i].ID] = true
	}
	// Seam's own fake has these in both lists.
	return append(slices.DeleteFunc(made, func(e gate.Entry) bool { return listed[e.ID] }), found...), err
}

func (d *device) list(ctx context.Context, family string) (entries []gate.Entry, err error) {
	fields := request{Device: d.Settings[deviceID], Limit: pageSize}
	for range maxPages {
		page, err := post[struct {
			Codes      []accessCode `json:"access_codes"`
			Pagination struct {
				More   bool   `json:"has_next_page"`
				Cursor string `json:"next_page_cursor"`
			}
		}](ctx, d, family+"/list", fields)
		if err != nil {
			return nil, err
		}
		if page.Codes == nil {
			return nil, gate.Peer.Lacks("list of codes")
		}
		for i := range page.Codes {
			if c := &page.Codes[i]; c.ID == "" {
				return nil, gate.Peer.Lacks("id for a code")
			} else if c.Device == fields.Device {
				entries = append(entries, d.entry(family, c))
			}
		}
		if !page.Pagination.More {
			return entries, nil
		}
		fields.Cursor = page.Pagination.Cursor
	}
	return nil, gate.Peer.Lacks("last page")
}

func (d *device) Find(ctx context.Context, id string) (gate.Entry, error) {
	family := managed
	reply, err := post[oneCode](ctx, d, family+"/get", request{ID: id})
	if outbound.Is(err, outbound.NotFound) {
		family = unmanaged
		reply, err = post[oneCode](ctx, d, family+"/get", request{ID: id})
	}
	switch {
	case outbound.Is(err, outbound.NotFound):
		return gate.Entry{}, nil
	case errors.Is(err, errNotHere): // Seam's own fake does not say what it did not find, so only the list can tell
		entries, err := d.Entries(ctx)
		if at := slices.IndexFunc(entries, func(e gate.Entry) bool { return e.ID == id }); at >= 0 {
			return entries[at], nil
		}
		return gate.Entry{}, err
	case err == nil && reply.Code.ID != id:
		err = gate.Peer.Lacks("code")
	}
	return d.entry(family, &reply.Code), err
}

// Label names the unit and not the person, whom Seam has no need to know.
func (d *device) Label(want *domain.Want) string {
	words := append([]string{"hasp"}, want.Units[:min(len(want.Units), 1)]...)
	if want.Pass != "" {
		words = append(words, string(want.Pass))
	}
	return strings.Join(append(words, d.Mark), " ")
}

// Send never sees a suspension: no entry here is tied to a unit, so it is removed and later added again.
func (d *device) Send(ctx context.Context, p *domain.Placement) (string, error) {
	if p.Step() == domain.AddCode {
		return d.add(ctx, &p.Want)
	}
	id := p.Held.EntryID
	e, err := d.Find(ctx, id) // since Seam's console can move a code from one family to the other
	switch {
	case err != nil || e.ID == "":
	case e.Fixed:
		_, err = post[struct{}](ctx, d, unmanaged+"/delete", request{ID: id})
	case p.Step() == domain.ChangeCode:
		_, err = post[struct{}](ctx, d, managed+"/update", request{ID: id, Code: p.Want.Code.Digits()})
	default:
		_, err = post[struct{}](ctx, d, managed+"/delete", request{ID: id})
	}
	return id, err
}

func (d *device) add(ctx context.Context, want *domain.Want) (string, error) {
	reply, err := post[oneCode](ctx, d, managed+"/create", request{Device: d.Settings[deviceID], Code: want.Code.Digits(), Name: d.Label(want)})
	if err == nil && reply.Code.ID == "" {
		err = gate.Peer.Lacks("id for the new code")
	}
	return reply.Code.ID, err
}

func (d *device) Openings(ctx context.Context, since time.Time) (openings []gate.Opening, err error) {
	const opened, refused = "lock.unlocked", "lock.access_denied"
	reply, err := post[struct {
		Events []struct {
			Type string    `json:"event_type"`
			At   time.Time `json:"occurred_at"`
			Code string    `json:"access_code_id"`
		}
	}](ctx, d, "/events/list", request{Device: d.Settings[deviceID], Since: since.UTC().Format(time.RFC3339), EventTypes: []string{opened, refused}, Limit: pageSize})
	for _, e := range reply.Events {
		if e.Type == opened || e.Type == refused {
			openings = append(openings, gate.Opening{EntryID: e.Code, At: e.At, Refused: e.Type == refused})
		}
	}
	return openings, err
}
