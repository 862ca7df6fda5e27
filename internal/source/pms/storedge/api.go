package storedge

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dghubble/oauth1"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

type reply struct {
	Units   []unit   `json:"units,omitzero"`
	Ledgers []ledger `json:"ledgers,omitzero"`
	Tenants []tenant `json:"tenants,omitzero"`
	Unit    *unit    `json:"unit,omitzero"`
	Ledger  *ledger  `json:"ledger,omitzero"`
	Tenant  *tenant  `json:"tenant,omitzero"`
	Meta    struct {
		Status     int `json:"status_code"`
		Pagination struct {
			Next  int  `json:"next_page"`
			Total *int `json:"total_entries"`
		} `json:"pagination,omitzero"`
	} `json:"meta"`
}

type unit struct {
	ID            pms.Scalar `json:"id"`
	Name          pms.Scalar `json:"name"`
	Status        pms.Scalar `json:"status"`
	PaymentStatus pms.Scalar `json:"payment_status"`
	Unrentable    pms.Scalar `json:"unrentable"`
	Deleted       pms.Scalar `json:"deleted"`
	LedgerID      pms.Scalar `json:"current_ledger_id"`
	TenantID      pms.Scalar `json:"current_tenant_id"`
}

type ledger struct {
	ID          pms.Scalar `json:"id"`
	Balance     pms.Scalar `json:"current_account_balance"`
	MovedIn     pms.Scalar `json:"moved_in_at"`
	PaidThrough pms.Scalar `json:"paid_through"`
	Tenant      *tenant    `json:"tenant"`
	Unit        struct {
		ID pms.Scalar `json:"id"`
	} `json:"unit"`
}

type tenant struct {
	ID          pms.Scalar   `json:"id"`
	First       pms.Scalar   `json:"first_name"`
	Last        pms.Scalar   `json:"last_name"`
	IsBusiness  pms.Scalar   `json:"is_business"`
	Business    pms.Scalar   `json:"business_name"`
	Email       pms.Scalar   `json:"email"`
	LedgerIDs   []pms.Scalar `json:"current_ledger_ids"`
	Preferences struct {
		Exempt pms.Scalar `json:"delinquency_exempt"`
	} `json:"preferences"`
	Phones []struct {
		Primary pms.Scalar `json:"primary"`
		Number  pms.Scalar `json:"number"`
	} `json:"phone_numbers"`
}

func (s source) get(ctx context.Context, path string, query url.Values) (reply, error) {
	return outbound.Fetch(ctx, s.Caller, outbound.Request{
		Endpoint: "GET " + path,
		URL:      s.Settings.URL("/" + url.PathEscape(s.Settings[facilityID]) + path),
		Query:    query,
		Sign:     func(r *http.Request) { sign(r, s.Settings[accessID], s.Settings[secretKey], rand.Text(), s.Now()) },
	}, func(raw outbound.Reply) (reply, error) {
		r, err := outbound.DecodeJSON[reply](raw)
		return r, cmp.Or(err, pms.Peer.StatusError(cmp.Or(r.Meta.Status, http.StatusOK)))
	})
}

// one reads a record, which is nil when storEDGE does not have it.
func one[T any](ctx context.Context, s source, kind, id string, pick func(reply) *T) (*T, error) {
	r, err := s.get(ctx, "/"+kind+"s/"+url.PathEscape(id), nil)
	switch {
	case outbound.Is(err, outbound.NotFound):
		return nil, nil
	case err == nil && pick(r) == nil:
		return nil, pms.Peer.Lacks(kind)
	}
	return pick(r), err
}

// list reads every page. The order is not promised, so repeats are dropped and the rest counted.
func list[T any](ctx context.Context, s source, path, what string, pick func(reply) []T, id func(T) pms.Scalar) ([]T, error) {
	var all []T
	seen := map[string]bool{}
	for page := 1; page <= pms.MaxPages; page++ {
		r, err := s.get(ctx, path, url.Values{"page": {strconv.Itoa(page)}, "per_page": {"100"}})
		if err != nil {
			return nil, err
		}
		if pick(r) == nil {
			return nil, pms.Peer.Lacks("list of " + what)
		}
		for _, item := range pick(r) {
			if key := id(item).String(); !seen[key] {
				seen[key], all = true, append(all, item)
			}
		}
		switch paging := r.Meta.Pagination; {
		case paging.Next == page+1:
		case paging.Next != 0:
			return nil, outbound.Errorf(outbound.Unreadable, "storEDGE's pages of %s are out of order.", what)
		case paging.Total != nil && *paging.Total != len(all):
			return nil, pms.Miscounted(what, len(all), *paging.Total)
		default:
			return all, nil
		}
	}
	return nil, pms.Peer.Lacks("last page")
}

// sign adds one-legged OAuth 1.0. The oauth1 package's own transport always sends a token, and there is none.
func sign(r *http.Request, key, secret, nonce string, now time.Time) {
	signer := oauth1.HMACSigner{ConsumerSecret: secret}
	oauth := map[string]string{
		"oauth_consumer_key": key, "oauth_nonce": nonce, "oauth_signature_method": signer.Name(),
		"oauth_timestamp": strconv.FormatInt(now.Unix(), 10), "oauth_version": "1.0",
	}
	signed := maps.Clone(oauth)
	for name, values := range r.URL.Query() {
		signed[name] = values[0]
	}
	host := strings.ToLower(r.URL.Host)
	if r.URL.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	base := r.Method + "&" + oauth1.PercentEncode(r.URL.Scheme+"://"+host+r.URL.EscapedPath()) +
		"&" + oauth1.PercentEncode(join(signed, "", "&"))
	oauth["oauth_signature"], _ = signer.Sign("", base) // writing to a hash cannot fail
	r.Header.Set("Authorization", "OAuth "+join(oauth, `"`, ", "))
}

func join(params map[string]string, quote, separator string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		pairs = append(pairs, oauth1.PercentEncode(name)+"="+quote+oauth1.PercentEncode(params[name])+quote)
	}
	return strings.Join(pairs, separator)
}
