// Package seam drives a keypad through Seam's access codes.
package seam

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
)

const apiKey, deviceID = "api_key", "device_id"

// Driver returns the driver.
func Driver() *gate.Driver {
	return &gate.Driver{
		Key: "seam", Name: "Seam", Summary: "A paid service that reaches many makes of keypad.",
		TestedAgainst: "Seam's own fake server, and a stricter fake built from its documentation",
		Notes: []string{
			"Seam has no weekly hours, so a zone's hours are not enforced at this keypad.",
			"Some makes do not tell Seam of codes that were entered another way. Hasp cannot remove those, so take off any that tenants know.",
			"A device takes 10 new codes a minute, so a first load of 500 takes about an hour. Whoever has just paid goes ahead of it.",
		},
		Fields: outbound.Fields{
			{Key: apiKey, Label: "API key", Secret: true, Required: true},
			{Key: deviceID, Label: "Device id", Help: "Leave it blank to be told the workspace's devices."},
			outbound.AddressField("https://connect.getseam.com"),
		},
		Target:    deviceID,
		Limit:     outbound.Limit{PerMinute: 600}, // ours: Seam publishes none on reading
		PerMinute: map[domain.Step]int{domain.AddCode: 10, domain.ChangeCode: 10, domain.RemoveCode: 20},
		Open:      func(l gate.Link) gate.Gate { return &device{l} },
	}
}

type device struct{ gate.Link }

// request holds the fields of every call.
type request struct {
	Device     string   `json:"device_id,omitzero"`
	ID         string   `json:"access_code_id,omitzero"`
	Code       string   `json:"code,omitzero"`
	Name       string   `json:"name,omitzero"`
	Limit      int      `json:"limit,omitzero"`
	Cursor     string   `json:"page_cursor,omitzero"`
	Since      string   `json:"since,omitzero"`
	EventTypes []string `json:"event_types,omitzero"`
}

// post keeps no excerpt, because both a code and a name that somebody else gave it can be credentials.
func post[T any](ctx context.Context, d *device, path string, fields request) (T, error) {
	body, _ := json.Marshal(fields) // it holds only text and numbers
	return outbound.Fetch(ctx, d.Caller, outbound.Request{
		Endpoint: "POST " + path, Params: fields.ID, URL: d.Settings.URL(path), Header: outbound.Bearer(d.Settings[apiKey]), Body: body, Once: true, Private: true,
	}, func(reply outbound.Reply) (value T, err error) {
		var failure struct{ Error struct{ Type string } }
		_ = json.Unmarshal(reply.Body, &failure) // without it, the status speaks
		switch {
		case failure.Error.Type == "device_not_found":
			return value, errNoDevice
		case failure.Error.Type == "duplicate_access_code":
			return value, outbound.Errorf(outbound.Refused, "The gate already has this code in another entry. Change the code, or remove that entry.")
		case reply.Status == http.StatusNotFound && failure.Error.Type != "access_code_not_found":
			return value, errNotHere
		}
		return outbound.DecodeJSON[T](reply)
	})
}

var (
	errNoDevice = outbound.Errorf(outbound.BadCredentials, "Seam has no device with this id.")
	errNotHere  = outbound.Errorf(outbound.Unreadable, "Seam is not at this address (status 404).")
)

type deviceRecord struct {
	ID         string `json:"device_id"`
	Name       string `json:"display_name"`
	Online     bool   `json:"can_program_online_access_codes"`
	Properties struct {
		Lengths     []int `json:"supported_code_lengths"`
		Constraints []struct {
			Type string `json:"constraint_type"`
		} `json:"code_constraints"`
	}
}

func (d *device) Inspect(ctx context.Context) (gate.Profile, error) {
	reply, err := post[struct{ Devices []deviceRecord }](ctx, d, "/devices/list", request{})
	if err != nil {
		return gate.Profile{}, err
	}
	if reply.Devices == nil {
		return gate.Profile{}, gate.Peer.Lacks("list of devices")
	}
	if at := slices.IndexFunc(reply.Devices, func(r deviceRecord) bool { return r.ID == d.Settings[deviceID] }); at >= 0 {
		return reply.Devices[at].profile()
	}
	var known []string
	for _, r := range reply.Devices {
		known = append(known, strings.TrimSpace(r.Name+" "+r.ID))
	}
	return gate.Profile{}, outbound.Errorf(outbound.Refused, "Enter the id of one of the workspace's %d devices. %s", len(known), d.Safe(strings.Join(known, "; "), 1000))
}

func (r *deviceRecord) profile() (p gate.Profile, err error) {
	if !r.Online {
		return p, outbound.Errorf(outbound.Refused, "This device cannot be programmed online, so a lockout could not reach it.")
	}
	if len(r.Properties.Lengths) > 0 {
		p.Rules.Lengths = r.Properties.Lengths
	}
	for _, constraint := range r.Properties.Constraints {
		switch constraint.Type {
		case "cannot_specify_pin_code":
			return p, outbound.Errorf(outbound.Refused, "This device picks its own codes, so it cannot be given a tenant's.")
		case "no_zeros":
			p.Rules.BannedKeys = cmp.Or(p.Rules.BannedKeys, "0")
		case "cannot_contain_089", "cannot_contain_0789":
			if keys := strings.TrimPrefix(constraint.Type, "cannot_contain_"); len(keys) > len(p.Rules.BannedKeys) {
				p.Rules.BannedKeys = keys
			}
		case "cannot_start_with_12":
			p.Rules.BannedStart = "12"
		case "no_all_same_digits", "no_ascending_or_descending_sequence":
			p.Rules.NoPatterns = true
		}
	}
	return p, nil
}
