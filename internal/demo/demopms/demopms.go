// Package demopms is the demo's pretend SiteLink. It runs inside the server, and
// one location really syncs from it, through the same connector as a real one.
package demopms

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/sitelink"
	"hasp/internal/source/pms/sitelink/sitelinkfake"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
)

// host can never be anyone's real one.
const host = "demo-pms.invalid"

// PMS is the pretend PMS of one location.
type PMS struct {
	Location domain.Location // zero until Fill

	db       *store.DB
	facility *fake.Facility
	rented   []rental // those who were behind come first
}

type rental struct {
	name string
	unit domain.UnitID
}

// New returns a PMS with no units.
func New(now store.Clock) *PMS { return &PMS{facility: fake.NewFacility(now)} }

// Intercept answers calls to this PMS without a network, so the guard on private addresses stays on for all others.
func (p *PMS) Intercept(network http.RoundTripper) http.RoundTripper {
	return transport{p.facility, network}
}

type transport struct {
	facility *fake.Facility
	network  http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != host {
		return t.network.RoundTrip(r)
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	// A server receives header names in their canonical form, however they were sent.
	received := r.WithContext(r.Context())
	received.Header = http.Header{}
	for name, values := range r.Header {
		received.Header[http.CanonicalHeaderKey(name)] = values
	}
	var reply fake.Reply
	t.facility.With(func(state *fake.State) { reply = sitelinkfake.New().Answer(received, body, state) })
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
}

// Fill copies a location's units into the PMS. It goes in order of age, so each restart gives them the same ids.
func (p *PMS) Fill(ctx context.Context, db *store.DB, location domain.Location) error {
	p.db, p.Location = db, location
	return db.Read(ctx, func(tx *store.Tx) error {
		units, err := tx.UnitsAt(location.ID)
		if err != nil {
			return err
		}
		units = slices.DeleteFunc(units, func(u domain.Unit) bool { return u.Archived() })
		slices.SortFunc(units, func(a, b domain.Unit) int { return cmp.Compare(a.ID, b.ID) })
		tenants := map[domain.TenantID]int{}
		var behind []rental
		for _, u := range units {
			copied := fake.Unit{Name: u.Name, Unrentable: u.Unrentable}
			if u.Occupied {
				if copied.TenantID, err = p.tenantOf(tx, u, tenants); err != nil {
					return err
				}
				copied.MoveIn, copied.PaidThrough, copied.Balance, copied.Overlocked = u.MoveIn, u.PaidThrough, u.Balance, u.Lockout
			}
			p.facility.AddUnit(copied)
			if u.Decision.Outcome == access.Delinquent {
				behind = append(behind, rental{u.Name, u.ID})
			} else if u.Occupied && u.TenantID != 0 {
				p.rented = append(p.rented, rental{u.Name, u.ID})
			}
		}
		p.rented = append(behind, p.rented...)
		return nil
	})
}

func (p *PMS) tenantOf(tx *store.Tx, u domain.Unit, added map[domain.TenantID]int) (int, error) {
	if u.TenantID == 0 {
		return p.facility.AddTenant(fake.Tenant{Unlisted: true}), nil
	}
	if added[u.TenantID] != 0 {
		return added[u.TenantID], nil
	}
	t, err := tx.TenantByID(u.TenantID)
	added[u.TenantID] = p.facility.AddTenant(fake.Tenant{First: t.FirstName, Last: t.LastName, Phone: t.Phone, Email: t.Email, Exempt: u.LockExempt})
	return added[u.TenantID], err
}

// Connect does what an admin would: enters the credentials, waits for the preview and confirms it.
func (p *PMS) Connect(ctx context.Context, sync *pmssync.Service, admin permission.Actor) error {
	run, err := sync.Connect(ctx, admin, p.Location.ULID, sitelink.Connector().Key, sitelinkfake.New().Settings("https://"+host))
	if err != nil {
		return err
	}
	if err := sync.ReadNext(ctx, run.LocationID, run.Mechanism, run.Subject); err != nil {
		return err
	}
	review, err := sync.Review(ctx, admin, p.Location.ULID, pmssync.Choices{})
	if err != nil {
		return err
	}
	_, err = sync.Approve(ctx, admin, p.Location.ULID, pmssync.Choices{}, review.Digest())
	return err
}
