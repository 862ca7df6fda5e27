// Package opentech drives the gates of one OpenTech INSOMNIAC CIA facility.
package opentech

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
)

const facilityID, holdingUnit, authURL = "facility_id", "holding_unit", "auth_url"

// Driver returns the driver.
func Driver() *gate.Driver {
	signIn := outbound.AddressField("https://auth.insomniaccia.com")
	signIn.Key, signIn.Label = authURL, "Sign-in address"
	return &gate.Driver{
		Key: "opentech", Name: "OpenTech INSOMNIAC CIA", Summary: "A gate system made for self-storage.", Experimental: true,
		TestedAgainst: "a fake built from OpenTech's sign-in documentation and from public clients",
		Notes: []string{
			"It suspends by unit, so anyone whom its console has put on a tenant's unit is shut out along with the tenant.",
			"One connection serves the whole facility, so only one keypad here can have it.",
			"Its openings are not read.",
		},
		Fields: outbound.Fields{
			{Key: facilityID, Label: "Facility id", Required: true},
			{Key: "username", Label: "API key", Secret: true, Required: true},
			{Key: "password", Label: "API secret", Secret: true, Required: true},
			{Key: "client_id", Label: "Client id", Help: "OpenTech issues this and the next to an integrator.", Required: true},
			{Key: "client_secret", Label: "Client secret", Secret: true, Required: true},
			{Key: holdingUnit, Label: "Holding unit", Default: "PASSES", Required: true, Help: "A unit in OpenTech that nobody rents, on which passes are put. It is added if need be."},
			outbound.AddressField("https://accesscontrol.insomniaccia.com"), signIn,
		},
		Target: facilityID,
		Limit:  outbound.Limit{PerMinute: 600}, // ours: OpenTech publishes none
		Open:   func(l gate.Link) gate.Gate { return &facility{Link: l} },
	}
}

type facility struct {
	gate.Link
	signIn outbound.SignIn
	roster roster // zero until it is read
}

func (f *facility) token(ctx context.Context) (string, error) {
	form := url.Values{"grant_type": {"password"}}
	for _, key := range []string{"username", "password", "client_id", "client_secret"} {
		form.Set(key, f.Settings[key])
	}
	return outbound.Fetch(ctx, f.Caller, outbound.Request{
		Endpoint: "POST /auth/token", URL: strings.TrimRight(f.Settings[authURL], "/") + "/auth/token", Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, Once: true, Private: true,
	}, func(reply outbound.Reply) (string, error) {
		if reply.Status >= http.StatusBadRequest && reply.Status <= http.StatusNotFound {
			return "", gate.Peer.Errorf(outbound.BadCredentials, "The {peer} did not accept the credentials (status %d).", reply.Status)
		}
		granted, err := outbound.DecodeJSON[struct {
			Token string `json:"access_token"`
		}](reply)
		if err == nil && granted.Token == "" {
			err = gate.Peer.Lacks("token")
		}
		return granted.Token, err
	})
}

// call posts a body, or with none gets. It keeps no excerpt, since replies hold codes.
func call[T any](ctx context.Context, f *facility, path string, body []byte, read func(outbound.Reply) (T, error)) (value T, err error) {
	path = "/facilities/" + url.PathEscape(f.Settings[facilityID]) + path
	err = f.signIn.Do(ctx, f.token, func(token string) (err error) {
		request := outbound.Request{Endpoint: "GET " + path, URL: f.Settings.URL(path), Header: outbound.Bearer(token), Body: body, Once: true, Private: true}
		if request.Header.Set("Api-Version", "2.0"); body != nil {
			request.Endpoint = "POST " + path
			request.Header.Set("Content-Type", "application/json-patch+json")
		}
		value, err = outbound.Fetch(ctx, f.Caller, request, read)
		return err
	})
	return value, err
}

// do makes a call whose reply says nothing but its status.
func (f *facility) do(ctx context.Context, path string, body []byte) error {
	_, err := call(ctx, f, path, body, func(reply outbound.Reply) (struct{}, error) { return struct{}{}, gate.Peer.StatusError(reply.Status) })
	return err
}

func list[T any](ctx context.Context, f *facility, route string) ([]T, error) {
	items, err := call(ctx, f, route, nil, outbound.DecodeJSON[[]T])
	if err == nil && items == nil {
		err = gate.Peer.Lacks("list of " + route[strings.LastIndex(route, "/")+1:])
	}
	return items, err
}

func (f *facility) Inspect(ctx context.Context) (p gate.Profile, err error) {
	if len(f.Settings[holdingUnit]) > maxUnitName {
		return p, outbound.Errorf(outbound.Refused, "The holding unit's name may have at most %d characters.", maxUnitName)
	}
	if err := f.do(ctx, "", nil); err != nil {
		return p, err
	}
	visitors, err := f.readAll(ctx)
	if err != nil {
		return p, err
	}
	if holding := f.roster.unitNamed(f.Settings[holdingUnit]); holding != nil && rented(on(holding.ID, visitors)) {
		return p, errHoldingRented
	}
	if p.Hours, err = list[gate.Group](ctx, f, "/timegroups"); err != nil {
		return p, err
	}
	p.Keypads, err = list[gate.Group](ctx, f, "/accessprofiles")
	return p, err
}

var errHoldingRented = outbound.Errorf(outbound.Refused, "The holding unit has a tenant in OpenTech. Name one that nobody rents.")
