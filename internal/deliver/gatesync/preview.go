package gatesync

import (
	"fmt"
	"slices"
	"strings"

	"hasp/internal/base/crypt"
	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/store"
)

// Fate is what becomes of an entry that is adopted.
type Fate uint8

// The fates.
const (
	Agrees    Fate = iota // it has the holder's code already
	Lends                 // its code becomes the tenant's
	Overruled             // the tenant has another code, which replaces it
	Surplus               // its holder has another entry or none is wanted, so it is removed
)

// Adoption is an entry on the gate that Hasp would take over.
type Adoption struct {
	Entry   gate.Entry
	Holder  domain.Holder
	Want    domain.Want
	Fate    Fate
	ShutOut bool // its code works now, and would stop
}

// Preview is what connecting a keypad would do.
type Preview struct {
	Keypad    domain.Keypad
	Site      domain.Site
	Driver    *gate.Driver
	Profile   gate.Profile
	Adoptions []Adoption
	Foreign   []gate.Entry // which are left alone
	Kept      int          // entries that are Hasp's already
	Adds      int
	Reissued  []domain.GateCode // generated codes that this gate cannot take

	kept map[domain.PlacementID]*gate.Entry
}

// Digest moves if what would be adopted, or who would be shut out, does.
func (p *Preview) Digest() string {
	var seen strings.Builder
	for _, a := range p.Adoptions {
		fmt.Fprintln(&seen, a.Entry.ID, a.Holder, a.Fate, a.ShutOut)
	}
	return crypt.Hash(seen.String())[:24]
}

// survey is what Hasp has, against which a gate's entries are read.
type survey struct {
	tx         *store.Tx
	point      *domain.EntryPoint
	placements []domain.Placement
	codes      []domain.GateCode
	wants      map[domain.Holder]*domain.Want
	renting    map[domain.TenantID]bool
	codeOf     map[domain.Holder]domain.GateCode
	holderOf   map[domain.Code]domain.Holder // whose a code is known to be at the gate
	tenantsOf  map[string][]domain.TenantID  // by unit's folded name
	served     map[domain.Holder]bool        // who has an entry so far
	lent       map[domain.Code]bool
}

func newSurvey(tx *store.Tx, p *Preview) (s *survey, err error) {
	s = &survey{
		tx: tx, point: &p.Site.EntryPoints[slices.IndexFunc(p.Site.EntryPoints, func(e domain.EntryPoint) bool { return e.ID == p.Keypad.ID })],
		codeOf: map[domain.Holder]domain.GateCode{}, holderOf: map[domain.Code]domain.Holder{}, tenantsOf: map[string][]domain.TenantID{},
		served: map[domain.Holder]bool{}, lent: map[domain.Code]bool{}, wants: map[domain.Holder]*domain.Want{}, renting: map[domain.TenantID]bool{},
	}
	if s.placements, err = tx.Placements(p.Keypad.ID); err != nil {
		return nil, err
	}
	if s.codes, err = tx.CodesAt(p.Keypad.LocationID); err != nil {
		return nil, err
	}
	for i := range s.placements {
		placed := &s.placements[i]
		if s.wants[placed.Holder] = &placed.Want; placed.Held.Code != "" {
			s.holderOf[placed.Held.Code] = placed.Holder
		}
	}
	// A generated code that was never put on the gate is there only by chance.
	for _, c := range s.codes {
		if s.codeOf[c.Holder] = c; c.Origin != domain.Generated {
			s.holderOf[c.Code] = c.Holder
		}
	}
	units, err := tx.RentedUnitsAt(p.Keypad.LocationID)
	for i := range units {
		if u := &units[i]; u.Holder() != 0 && !u.Archived() {
			s.tenantsOf[text.Fold(u.Name)] = append(s.tenantsOf[text.Fold(u.Name)], u.Holder())
			s.renting[u.Holder()] = true
		}
	}
	return s, err
}

// byUnit returns the tenant of the entry's unit, or of the one unit that its label names.
func (s *survey) byUnit(e *gate.Entry) domain.Holder {
	names := append(strings.Fields(e.Label), e.Label)
	if e.Unit != "" {
		names = []string{e.Unit}
	}
	var tenants []domain.TenantID
	for _, name := range names {
		tenants = append(tenants, s.tenantsOf[text.Fold(name)]...)
	}
	if tenants = slices.Compact(tenants); len(tenants) != 1 || e.Marked {
		return domain.Holder{}
	}
	return domain.Holder{TenantID: tenants[0]}
}

func (s *survey) wantOf(h domain.Holder) (domain.Want, error) {
	if want := s.wants[h]; want != nil {
		return *want, nil
	}
	if h.TenantID == 0 {
		return domain.Want{Name: "A pass that is not in force"}, nil
	}
	tenant, err := s.tx.TenantByID(h.TenantID)
	if err != nil {
		return domain.Want{}, err
	}
	units, err := s.tx.UnitsRentedBy(h.TenantID)
	return keyring.TenantAtKeypad(s.point, &tenant, units), err
}

func (s *survey) adopt(e *gate.Entry, h domain.Holder, location domain.LocationID) (a Adoption, err error) {
	a = Adoption{Entry: *e, Holder: h, Fate: Overruled}
	if a.Want, err = s.wantOf(h); err != nil {
		return a, err
	}
	theirs := s.codeOf[h]
	other, err := s.tx.FindCode(location, e.Code)
	parsed, _ := domain.ParseCode(e.Code.Digits())
	free := other.ID == 0 || other.Holder == h || !other.Resting(s.tx.Now) || other.Origin == domain.Generated && other.RetiredAt.IsZero() && s.holderOf[e.Code] != other.Holder
	switch {
	case s.served[h] || len(a.Want.Zones) == 0 || theirs.ID == 0 && a.Want.Code == "" && !s.renting[h.TenantID]:
		a.Fate = Surplus
	case theirs.Code == e.Code:
		a.Fate = Agrees
	case h.TenantID != 0 && (theirs.ID == 0 || theirs.Origin == domain.Generated) && parsed == e.Code && parsed != "" && free && !s.lent[e.Code]:
		a.Fate, s.lent[e.Code] = Lends, true
	}
	s.served[h] = true
	a.ShutOut = e.State != domain.Suspended && (!a.Want.Opens || a.Fate == Overruled || a.Fate == Surplus)
	return a, err
}

// plan fills in what would become of each of the gate's entries.
func (p *Preview) plan(tx *store.Tx, entries []gate.Entry) (err error) {
	if p.Site, err = tx.Site(p.Keypad.LocationID); err != nil {
		return err
	}
	s, err := newSurvey(tx, p)
	if err != nil {
		return err
	}
	known := s.placements
	if p.Keypad.Link != p.Driver.Key {
		known = nil
	}
	theirs, rest := match(known, entries, false)
	p.kept = map[domain.PlacementID]*gate.Entry{}
	for i := range theirs {
		// A watcher has sent nothing, so its entries are offered again, with who would be shut out.
		if e := &theirs[i]; e.ID != "" && p.Keypad.WatchOnly {
			rest = append(rest, e)
		} else if e.ID != "" {
			p.kept[known[i].ID], s.served[known[i].Holder] = e, true
		}
	}
	// An entry that has somebody's code is theirs before one that only names their unit.
	slices.SortStableFunc(rest, func(a, b *gate.Entry) int { return s.doubt(a) - s.doubt(b) })
	onGate := map[domain.Code]domain.Holder{}
	for _, e := range rest {
		h, byCode := s.holderOf[e.Code]
		if !byCode {
			h = s.byUnit(e)
		}
		if onGate[e.Code] = h; e.Protected || h == (domain.Holder{}) {
			p.Foreign, onGate[e.Code] = append(p.Foreign, *e), domain.Holder{}
			continue
		}
		a, err := s.adopt(e, h, p.Keypad.LocationID)
		if err != nil {
			return err
		}
		p.Adoptions = append(p.Adoptions, a)
	}
	for _, c := range s.codes {
		if h, taken := onGate[c.Code]; c.Origin == domain.Generated && (taken && h != c.Holder || p.Profile.Rules.Refusal(c.Code) != "") {
			p.Reissued = append(p.Reissued, c)
		}
	}
	for _, placed := range s.placements {
		if placed.Want.Opens && !s.served[placed.Holder] {
			p.Adds++
		}
	}
	p.Kept = len(p.kept)
	return nil
}

func (s *survey) doubt(e *gate.Entry) int {
	if _, known := s.holderOf[e.Code]; known {
		return 0
	}
	return 1
}
