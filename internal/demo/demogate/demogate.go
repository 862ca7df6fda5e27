// Package demogate is the demo's pretend keypad. It runs inside the server, behind the real reconciler and the real Seam driver.
package demogate

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"slices"

	"hasp/internal/app"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/deliver/gate/seam/seamfake"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
)

// host can never be anyone's real one.
const host = "demo-gate.invalid"

// Keypad is the pretend keypad of one location's main gate.
type Keypad struct {
	*fake.Gate
	Location domain.Location // zero until Open

	db      *store.DB
	debtor  domain.UnitID
	network http.RoundTripper
}

// New returns a keypad with no codes.
func New(now store.Clock) *Keypad { return &Keypad{Gate: seamfake.New(now)} }

// Intercept answers calls to this keypad without a network, so the guard on private addresses stays on for all others.
func (k *Keypad) Intercept(network http.RoundTripper) http.RoundTripper {
	return &Keypad{Gate: k.Gate, network: network}
}

// RoundTrip implements http.RoundTripper.
func (k *Keypad) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != host {
		return k.network.RoundTrip(r)
	}
	reply := httptest.NewRecorder()
	k.ServeHTTP(reply, r)
	return reply.Result(), nil
}

// Open gives the location's main gate a keypad that has its tenants' codes, and connects it as an admin would.
func (k *Keypad) Open(ctx context.Context, a *app.App, admin permission.Actor, at domain.Location) error {
	k.db, k.Location = a.DB, at
	site, err := a.Hardware.Site(ctx, admin, at.ULID)
	main := slices.IndexFunc(site.EntryPoints, func(e hardware.EntryPoint) bool { return slices.Contains(e.Zones, site.DefaultZone().ID) })
	if main < 0 {
		return err
	}
	point := site.EntryPoints[main]
	if point.LockWasInvented() {
		if _, err := a.Hardware.Do(ctx, admin, at.ULID, hardware.MakeKeypad(point.ULID), fact.Value[string]{}); err != nil {
			return err
		}
	} else if !point.HasKeypad {
		return nil
	}
	if err := k.fill(ctx, a, admin, point.EntryPoint); err != nil {
		return err
	}
	if err := a.Gates.Try(ctx, admin, point.ULID, seam.Driver(), k.Settings("https://"+host)); err != nil {
		return err
	}
	preview, err := a.Gates.Preview(ctx, admin, point.ULID)
	if err != nil {
		return err
	}
	return cmp.Or(a.Gates.Connect(ctx, admin, point.ULID, gatesync.Choice{Digest: preview.Digest()}), a.Gates.Reconcile(ctx, point.ID))
}

// fill puts the wanted codes on the keypad, and picks a tenant whom one payment would let in.
func (k *Keypad) fill(ctx context.Context, a *app.App, admin permission.Actor, point domain.EntryPoint) error {
	var debtor domain.Tenant
	err := k.db.Read(ctx, func(tx *store.Tx) error {
		placements, err := tx.Placements(point.ID)
		if err != nil {
			return err
		}
		k.Edit(func(s *fake.State) {
			for _, p := range placements {
				if p.Want.Opens && p.TenantID != 0 {
					s.Add(fake.Entry{Name: p.Want.Units[0], Code: p.Want.Code.Digits()})
				}
			}
		})
		units, err := tx.RentedUnitsAt(k.Location.ID)
		for _, u := range slices.Backward(units) {
			if u.Decision.Outcome == access.Delinquent && slices.Contains(point.Zones, u.ZoneID) && k.debtor == 0 {
				k.debtor = u.ID
				debtor, err = tx.TenantByID(u.TenantID)
			}
		}
		return err
	})
	if err != nil || debtor.ID == 0 {
		return err
	}
	_, err = a.Passes.SetCode(ctx, admin, debtor.ULID, "")
	return err
}

// Debtor is the tenant with whom to try the keypad. Its code is blank if there is nobody suitable.
type Debtor struct {
	Unit domain.Unit
	Code domain.Code
}

// Debtor returns that tenant as they stand now.
func (k *Keypad) Debtor(ctx context.Context) (Debtor, error) {
	return store.Reading(ctx, k.db, func(tx *store.Tx) (d Debtor, err error) {
		if k.debtor == 0 {
			return d, nil
		}
		if d.Unit, err = tx.UnitByID(k.debtor); err != nil {
			return d, err
		}
		code, err := tx.CodeOf(domain.Holder{TenantID: d.Unit.TenantID})
		return Debtor{d.Unit, code.Code}, err
	})
}
