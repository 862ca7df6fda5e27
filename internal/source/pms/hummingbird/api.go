package hummingbird

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

type data struct {
	Properties []property `json:"properties,omitzero"`
	Units      []unit     `json:"units,omitzero"`
	Tenants    []tenant   `json:"tenant,omitzero"`
	Lease      *lease     `json:"lease,omitzero"`
	Paging     struct {
		Total *int `json:"total"`
	} `json:"paging,omitzero"`
}

type property struct {
	ID       pms.Scalar `json:"id"`
	Timezone pms.Scalar `json:"utc_offset"` // an IANA name, despite its own
}

type unit struct {
	ID     pms.Scalar `json:"id"`
	Number pms.Scalar `json:"number"`
	State  pms.Scalar `json:"state"`
	Lease  struct {
		ID    pms.Scalar `json:"id"`
		Start pms.Scalar `json:"start_date"`
	} `json:"Lease"`
}

// tenant is one person on one lease. The place of their id is a setting, so the row is read as a tree.
type tenant struct {
	LeaseID pms.Scalar
	Person  pms.Person
	row     pms.Tree
}

func (t *tenant) UnmarshalJSON(data []byte) error {
	err := t.row.UnmarshalJSON(data)
	field := func(path string) pms.Scalar { return t.row.At(path).Scalar() }
	t.LeaseID = field("lease_id").Or(field("Lease.id"))
	t.Person = pms.Person{First: field("Contact.first"), Last: field("Contact.last"), Email: field("Contact.email")}
	phones, listed := t.row.At("Contact.Phones").Items()
	for _, phone := range phones {
		t.Person.Phones = append(t.Person.Phones, phone.At("phone").Scalar())
	}
	if listed && len(phones) == 0 {
		t.Person.Phones = []pms.Scalar{pms.ScalarOf("")}
	}
	return err
}

type lease struct {
	OpenBalance pms.Scalar `json:"open_balance"`
	Balance     pms.Scalar `json:"balance"`
	PaidThrough pms.Scalar `json:"rent_paid_through"`
	Standing    struct {
		Name pms.Scalar `json:"name"`
	} `json:"Standing"`
}

func (s source) unitsPath() string {
	return "/properties/" + url.PathEscape(s.Settings[propertyID]) + "/units"
}

func page(limit, offset int) url.Values {
	return url.Values{"limit": {strconv.Itoa(limit)}, "offset": {strconv.Itoa(offset)}}
}

func (s source) get(ctx context.Context, path string, query url.Values) (data, error) {
	return outbound.Fetch(ctx, s.Caller, outbound.Request{
		Endpoint: "GET " + path,
		URL:      s.Settings.URL("/applications/" + url.PathEscape(s.Settings[appID]) + "/v2/companies/" + url.PathEscape(s.Settings[companyID]) + path),
		Query:    query,
		Sign: func(r *http.Request) {
			r.Header.Set("X-storageapi-key", s.Settings[apiKey])
			r.Header.Set("X-storageapi-date", strconv.FormatInt(s.Now().Unix(), 10))
		},
	}, s.read)
}

// read succeeds only when both the gateway and the application behind it did.
func (s source) read(raw outbound.Reply) (data, error) {
	if raw.Status == http.StatusBadRequest && keyRefused(raw.Body) {
		return data{}, outbound.Errorf(outbound.BadCredentials, "Hummingbird did not accept the API key.")
	}
	reply, err := outbound.DecodeJSON[struct {
		Applications map[string][]struct {
			Status int             `json:"status"`
			Data   json.RawMessage `json:"data"`
		} `json:"applicationData"`
	}](raw)
	if err != nil {
		return data{}, err
	}
	items := reply.Applications[s.Settings[appID]]
	if len(items) == 0 || items[0].Status == 0 {
		return data{}, pms.Peer.Lacks("answer for this application id")
	}
	return outbound.DecodeJSON[data](outbound.Reply{From: raw.From, Status: items[0].Status, Body: items[0].Data})
}

func keyRefused(body []byte) bool {
	var tree pms.Tree
	if json.Unmarshal(body, &tree) != nil {
		return false
	}
	for cause := tree.At("data.errors"); !cause.At("code").Scalar().Blank(); cause = cause.At("origin") {
		if code := cause.At("code").Scalar().String(); code == "APIKeyInvalid" || code == "PermissionDenied" {
			return true
		}
	}
	return false
}

// list reads every page, advancing by the rows received since the largest page size is not known.
func list[T any](ctx context.Context, s source, path, what string, filter url.Values, pick func(data) []T) ([]T, error) {
	var all []T
	var first *int
	for range pms.MaxPages {
		query := page(100, len(all))
		maps.Copy(query, filter)
		found, err := s.get(ctx, path, query)
		if err != nil {
			return nil, err
		}
		rows, total := pick(found), found.Paging.Total
		all = append(all, rows...)
		first = cmp.Or(first, total)
		switch {
		case rows == nil:
			return nil, pms.Peer.Lacks("list of " + what)
		case total != nil && *total != *first: // offsets have shifted, and a skipped row would read as a move-out
			return nil, outbound.Errorf(outbound.Unavailable, "Hummingbird's list of %s changed while it was being read.", what)
		case total != nil && len(all) >= *total, total == nil && len(rows) == 0:
			return all, nil
		case len(rows) == 0:
			return nil, pms.Miscounted(what, len(all), *total)
		}
	}
	return nil, pms.Peer.Lacks("last page of " + what)
}
