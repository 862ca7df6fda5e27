package stora

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strconv"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

type reply struct {
	Units       []unit       `json:"units,omitzero"`
	Allocations []allocation `json:"unit_allocations,omitzero"`
	Tenancies   []tenancy    `json:"tenancies,omitzero"`
	Contacts    []contact    `json:"contacts,omitzero"`
	Unit        *unit        `json:"unit,omitzero"`
	Tenancy     *tenancy     `json:"tenancy,omitzero"`
	Contact     *contact     `json:"contact,omitzero"`
	Meta        struct {
		Pagination struct {
			Next  pms.Scalar `json:"next"`
			Pages int        `json:"pages"`
		} `json:"pagination,omitzero"`
	} `json:"meta,omitzero"`
}

// stub is a link to another record, and the start of that record when it is expanded.
type stub struct {
	ID pms.Scalar `json:"id"`
}

func (s stub) key() string { return s.ID.String() }

type unit struct {
	stub
	Name       pms.Scalar `json:"reference_id"`
	Status     pms.Scalar `json:"status"`
	Site       stub       `json:"site"`
	Allocation stub       `json:"unit_allocation"`
}

type allocation struct {
	stub
	Unit    stub       `json:"unit"`
	Tenancy tenancy    `json:"tenancy"`
	Granted pms.Scalar `json:"granted_access_at"`
}

type tenancy struct {
	stub
	Contact contact    `json:"contact"`
	Starts  pms.Scalar `json:"starts_at"`
}

type contact struct {
	stub
	Name  pms.Scalar `json:"full_name"`
	Email pms.Scalar `json:"email"`
	Phone pms.Scalar `json:"phone_number"`
}

func (s *source) get(ctx context.Context, path string, query url.Values) (found reply, err error) {
	call := func(token string) (err error) {
		request := outbound.Request{Endpoint: "GET " + path, URL: s.Settings.URL(path), Query: query, Header: outbound.Bearer(token)}
		found, err = outbound.Fetch(ctx, s.Caller, request, read)
		return err
	}
	// The client comes first because a saved token cannot be removed: a blank secret keeps its value.
	if hasClient(s.Settings) {
		err = s.signIn.Do(ctx, s.token, call)
	} else {
		err = call(s.Settings[accessToken])
	}
	return found, err
}

func read(raw outbound.Reply) (reply, error) {
	var failure struct {
		Error struct{ Type pms.Scalar }
	}
	// Stora reports some faults of its own as status 400.
	if raw.Status == http.StatusBadRequest && json.Unmarshal(raw.Body, &failure) == nil && failure.Error.Type.String() == "api_error" {
		return reply{}, outbound.Errorf(outbound.Unavailable, "Stora failed to answer (api_error).")
	}
	return outbound.DecodeJSON[reply](raw)
}

func (s *source) token(ctx context.Context) (string, error) {
	body, err := json.Marshal(map[string]string{
		"grant_type": "client_credentials", "client_id": s.Settings[clientID], "client_secret": s.Settings[clientSecret], "scope": s.Settings[scope],
	})
	if err != nil {
		return "", err
	}
	address, err := url.Parse(s.Settings.URL(""))
	if err != nil {
		return "", outbound.Errorf(outbound.Refused, "The API address cannot be read.")
	}
	address.Path = path.Join(address.Path, "/../oauth2/token") // beside the version, not under it
	return s.FetchToken(ctx, outbound.Request{Endpoint: "POST /oauth2/token", URL: address.String(), Body: body}, "access_token")
}

type record interface{ key() string }

// list reads every page, oldest first so that new records do not shift the pages.
func list[T record](ctx context.Context, s *source, name string, filter url.Values, pick func(reply) []T) ([]T, error) {
	var all []T
	seen := map[string]bool{}
	for page := 1; page <= pms.MaxPages; page++ {
		query := url.Values{"page": {strconv.Itoa(page)}, "limit": {"100"}, "sort_by": {"created_at"}, "sort_direction": {"ASC"}}
		maps.Copy(query, filter)
		found, err := s.get(ctx, "/"+name, query)
		if err != nil {
			return nil, err
		}
		if pick(found) == nil {
			return nil, pms.Peer.Lacks("list of " + name)
		}
		before := len(all)
		for _, item := range pick(found) {
			if !seen[item.key()] {
				seen[item.key()], all = true, append(all, item)
			}
		}
		// What a next page looks like is unconfirmed, so the count of pages must agree that there is none.
		if paging := found.Meta.Pagination; paging.Next.Blank() && page >= paging.Pages {
			return all, nil
		}
		if len(all) == before {
			break
		}
	}
	return nil, pms.Peer.Lacks("last page of " + name)
}

// one reads a record, which is nil when Stora does not have it.
func one[T any](ctx context.Context, s *source, name, id string, pick func(reply) *T) (*T, error) {
	found, err := s.get(ctx, "/"+name+"/"+url.PathEscape(id), nil)
	if outbound.Is(err, outbound.NotFound) {
		return nil, nil
	}
	if err == nil && pick(found) == nil {
		return nil, pms.Peer.Lacks("record from " + name)
	}
	return pick(found), err
}

// Past this many look-ups, a whole list is the better use of 60 calls a minute.
const maxLookups = 10

// fill replaces stubs with their records. One that Stora does not have stays a stub.
func fill[T record](ctx context.Context, s *source, name string, stubs []*T, pickList func(reply) []T, pickOne func(reply) *T) error {
	found := map[string]*T{}
	for _, stub := range stubs {
		found[(*stub).key()] = nil
	}
	if len(found) > maxLookups {
		all, err := list(ctx, s, name, nil, pickList)
		if err != nil {
			return err
		}
		for _, item := range all {
			found[item.key()] = &item
		}
	}
	for _, stub := range stubs {
		id := (*stub).key()
		if found[id] == nil {
			item, err := one(ctx, s, name, id, pickOne)
			if err != nil {
				return err
			}
			found[id] = item
		}
		if found[id] != nil {
			*stub = *found[id]
		}
	}
	return nil
}
