package apply

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// A batch that gives codes to more people than this is a first load, and waits behind anyone who may be at the gate.
const maxUrgent = 20

// Gates is one transaction's work on a location's codes, passes and keypads. Finish ends it.
type Gates struct {
	tx       store.FactWriter
	location domain.LocationID
	points   []domain.EntryPoint
	keypads  []domain.Keypad
	activity domain.ActivityID

	touched map[domain.Holder]bool // whose placements may be out of date
	moved   map[domain.EntryPointID]bool
}

// OpenGates locks a location and begins such work.
func OpenGates(tx *store.Tx, location domain.LocationID) (g *Gates, err error) {
	g = &Gates{
		tx: store.FactWriter{Tx: tx}, location: location,
		touched: map[domain.Holder]bool{}, moved: map[domain.EntryPointID]bool{},
	}
	if err := tx.LockLocation(location); err != nil {
		return nil, err
	}
	if g.points, err = tx.EntryPoints(location); err != nil {
		return nil, err
	}
	g.keypads, err = tx.Keypads(location)
	return g, err
}

func (g *Gates) touch(h domain.Holder) {
	if h != (domain.Holder{}) {
		g.touched[h] = true
	}
}

// TouchAll has Finish work out afresh what the keypads should have for everyone.
func (g *Gates) TouchAll() error {
	if len(g.keypads) > 0 {
		rented, err := g.tx.RentedUnitsAt(g.location)
		if err != nil {
			return err
		}
		for i := range rented {
			g.touch(domain.Holder{TenantID: rented[i].Holder()})
		}
	}
	return g.settlePasses(nil)
}

// Finish stores what the keypads should now have for everyone concerned, and queues the reconciler for those that Hasp calls.
func (g *Gates) Finish() error {
	if len(g.keypads) == 0 {
		return nil
	}
	holders := slices.SortedFunc(maps.Keys(g.touched), func(a, b domain.Holder) int {
		return cmp.Or(cmp.Compare(a.PassID, b.PassID), cmp.Compare(a.TenantID, b.TenantID))
	})
	for _, h := range holders {
		if err := g.place(h, len(holders) <= maxUrgent); err != nil {
			return err
		}
	}
	for i := range g.keypads {
		if k := &g.keypads[i]; g.moved[k.ID] && k.Called() && !k.WatchOnly {
			if err := g.tx.WakeKeypad(k.ID); err != nil {
				return err
			}
			if err := g.tx.Enqueue(jobargs.Reconcile{Keypad: int64(k.ID)}); err != nil {
				return err
			}
		}
	}
	if len(g.moved) == 0 {
		return nil
	}
	return g.tx.BumpRevision(g.location)
}

// wants returns what each keypad should have for a holder, less the code.
func (g *Gates) wants(h domain.Holder) (func(*domain.EntryPoint) domain.Want, error) {
	if h.PassID != 0 {
		pass, err := g.tx.PassByID(h.PassID)
		if err != nil {
			return nil, err
		}
		units, err := g.tx.UnitsOfPass(&pass)
		return func(point *domain.EntryPoint) domain.Want { return keyring.PassAtKeypad(point, &pass, units, g.tx.Now) }, err
	}
	tenant, err := g.tx.TenantByID(h.TenantID)
	if err != nil {
		return nil, err
	}
	units, err := g.tx.UnitsRentedBy(h.TenantID)
	return func(point *domain.EntryPoint) domain.Want { return keyring.TenantAtKeypad(point, &tenant, units) }, err
}

// place brings a holder's placements up to date. Whoever has a keypad's key and no code is given one.
func (g *Gates) place(h domain.Holder, urgent bool) error {
	wantAt, err := g.wants(h)
	if err != nil {
		return err
	}
	code, err := g.tx.CodeOf(h)
	if err != nil {
		return err
	}
	placements, err := g.tx.PlacementsOf(h)
	if err != nil {
		return err
	}
	for i := range g.keypads {
		k := &g.keypads[i]
		want := wantAt(&g.points[slices.IndexFunc(g.points, func(e domain.EntryPoint) bool { return e.ID == k.ID })])
		if want.Opens && code.Code == "" {
			// Running out of codes must not stop a payment. The tenant's page then says that they have none.
			if code.Code, err = g.issue(h, "", domain.Generated); err != nil && !errors.Is(err, errNoCodesLeft) {
				return err
			}
		}
		p := domain.Placement{KeypadID: k.ID, Holder: h}
		if at := slices.IndexFunc(placements, func(p domain.Placement) bool { return p.KeypadID == k.ID }); at >= 0 {
			p = placements[at]
		}
		if len(want.Zones) > 0 && code.Code != "" {
			want.Code, want.Groups = code.Code, k.Groups[want.Zones[0]]
		} else {
			want = p.Want // it still says whose code is to be removed
			want.Code, want.Opens = "", false
		}
		if k.Link == domain.ByHand {
			if err := g.presumeImported(&p, &want, code.Origin); err != nil {
				return err
			}
		}
		if err := g.want(&p, want, urgent || p.ID != 0); err != nil {
			return err
		}
	}
	return nil
}

// presumeImported has a code taken off a keypad although nobody ticked it on, since a rent roll's codes come from the keypad.
func (g *Gates) presumeImported(p *domain.Placement, want *domain.Want, origin domain.CodeOrigin) error {
	if p.ID == 0 && origin == domain.Imported && want.Code != "" && !want.Opens {
		p.Held = domain.Held{Code: want.Code, State: domain.Working}
	}
	if p.Step() != domain.AddCode || want.Opens && want.Code == p.Want.Code {
		return nil
	}
	unticked, err := g.tx.FindCode(g.location, p.Want.Code)
	if unticked.Origin == domain.Imported {
		p.Held = domain.Held{Code: p.Want.Code, State: domain.Arriving} // so it still needs a tick if they pay first
	}
	return err
}

func (g *Gates) want(p *domain.Placement, want domain.Want, urgent bool) error {
	if p.Want.Equal(&want) {
		return nil
	}
	if p.Want.Code != want.Code || p.Want.Opens != want.Opens {
		p.Version++
		p.Held.Copied = p.Held.Copied && p.Want.Code == want.Code
		p.Urgent, p.LookAt, p.Failures, p.Problem = urgent, g.tx.Now, 0, ""
	}
	p.Want, g.moved[p.KeypadID] = want, true
	return g.tx.SavePlacement(p)
}
