package ssm

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

type source struct {
	*pms.Link
	signIn outbound.SignIn
}

func (s *source) Check(ctx context.Context) error {
	_, err := s.facilityID(ctx)
	return err
}

func (s *source) Roster(ctx context.Context, _ []pms.Known) (units []pms.Unit, err error) {
	id, err := s.facilityID(ctx)
	if err != nil {
		return nil, err
	}
	err = s.get(ctx, "/api/OnlineRental/GetUnitsList", url.Values{"facilityId": {id}}, func(request outbound.Request) (err error) {
		units, err = mapping(s.Settings).Fetch(ctx, s.Link, request)
		return err
	})
	if err == nil && len(units) == 0 {
		return nil, pms.Peer.Lacks("units, which Self Storage Manager may also say when a read fails")
	}
	return units, err
}

// facilityID finds the id that calls need from the code that operators know.
func (s *source) facilityID(ctx context.Context) (string, error) {
	var ids map[string]string
	err := s.get(ctx, "/api/OnlineReservation/GetLocationList", nil, func(request outbound.Request) (err error) {
		ids, err = outbound.Fetch(ctx, s.Caller, request, readLocations)
		return err
	})
	code := s.Settings[facilityCode]
	if err == nil && ids[code] == "" {
		return "", outbound.Errorf(outbound.NotFound, "Self Storage Manager lists no facility with the code %s. Leading zeros count.", code)
	}
	return ids[code], err
}

func readLocations(reply outbound.Reply) (map[string]string, error) {
	tree, err := outbound.DecodeJSON[pms.Tree](reply)
	if err != nil {
		return nil, err
	}
	locations, ok := tree.OnlyList()
	if !ok {
		return nil, pms.Peer.Lacks("list of facilities")
	}
	ids := map[string]string{}
	for _, location := range locations {
		ids[location.At("Code").Scalar().String()] = location.At("Id").Scalar().String()
	}
	return ids, nil
}

func (s *source) get(ctx context.Context, path string, query url.Values, fetch func(outbound.Request) error) error {
	err := s.signIn.Do(ctx, s.token, func(token string) error {
		header := outbound.Bearer(token)
		if name := http.CanonicalHeaderKey(s.Settings[tokenHeader]); name != "Authorization" {
			header = http.Header{name: {token}}
		}
		return fetch(outbound.Request{Endpoint: "GET " + path, URL: s.Settings.URL(path), Query: query, Header: header})
	})
	if outbound.StatusOf(err) == http.StatusInternalServerError {
		return outbound.Errorf(outbound.Unavailable, "Self Storage Manager keeps failing (status 500). It does so when a call is not enabled for your account.")
	}
	return err
}

func (s *source) token(ctx context.Context) (string, error) {
	body, err := json.Marshal(map[string]string{s.Settings[userField]: s.Settings[user], s.Settings[passwordField]: s.Settings[password]})
	if err != nil {
		return "", err
	}
	return s.FetchToken(ctx, outbound.Request{Endpoint: "POST /api/Auth", URL: s.Settings.URL("/api/Auth"), Body: body}, s.Settings[tokenField])
}
