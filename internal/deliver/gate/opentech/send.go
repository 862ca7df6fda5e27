package opentech

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
)

type visitorFields struct {
	UnitID    int64  `json:"unitId"`
	Code      string `json:"accessCode"`
	FirstName string `json:"firstName"`
	LastName  string `json:"lastName"`
	Email     string `json:"email"`
	Phone     string `json:"mobilePhoneNumber"`
	Hours     int64  `json:"timeGroupId"`
	Keypads   int64  `json:"accessProfileId"`
	IsTenant  *bool  `json:"isTenant,omitzero"`
	Suppress  bool   `json:"suppressCommands"` // never true: it may keep the change from the controller
}

func fieldsOf(want *domain.Want, unit int64, isTenant *bool) []byte {
	first, last, _ := strings.Cut(want.Name, " ")
	body, _ := json.Marshal(visitorFields{ // it holds only text and numbers
		UnitID: unit, Code: want.Code.Digits(), FirstName: first, LastName: last, IsTenant: isTenant,
		Email: want.Person.Email, Phone: strings.TrimPrefix(want.Person.Phone, "+1"), Hours: want.Groups.Hours, Keypads: want.Groups.Keypads,
	})
	return body
}

var noBody = []byte{}

func (*facility) Label(want *domain.Want) string { return want.Name }

// Send reads the roster first, because a call about a unit acts on whoever is on it now.
func (f *facility) Send(ctx context.Context, p *domain.Placement) (string, error) {
	if f.roster == nil {
		if err := f.read(ctx); err != nil {
			return "", err
		}
	}
	f.roster.written = true
	if p.Step() == domain.AddCode {
		return f.add(ctx, &p.Want)
	}
	id := p.Held.EntryID
	v, ok := f.roster.visitor(id)
	if !ok || f.roster.entry(v).Unit != p.Held.Unit {
		return id, nil // reading it back will show what became of it
	}
	onHolding := f.roster.unitNamed(f.Settings[holdingUnit]) == f.roster.units[v.UnitID]
	switch step := p.Step(); {
	case step == domain.ChangeCode:
		return id, f.do(ctx, "/visitors/"+id+"/update", fieldsOf(&p.Want, v.UnitID, nil))
	case step == domain.SuspendCode:
		return id, f.onUnit(ctx, v.UnitID, "disable")
	case step == domain.RestoreCode && (v.IsTenant || onHolding && !f.roster.rented(v.UnitID)):
		return id, f.onUnit(ctx, v.UnitID, "enable")
	}
	// Enabling somebody else's unit would let them in, so a guest who is stuck on one is removed and added afresh.
	return id, f.remove(ctx, v)
}

func (f *facility) onUnit(ctx context.Context, unit int64, action string) error {
	return f.do(ctx, fmt.Sprintf("/units/%d/%s", unit, action), noBody)
}

func (f *facility) remove(ctx context.Context, v visitor) (err error) {
	switch {
	case !v.IsTenant:
		err = f.do(ctx, fmt.Sprintf("/visitors/%d/remove", v.ID), noBody)
	case f.roster.shared(v.UnitID, v.ID): // vacating would delete the others
		err = cmp.Or[error](f.onUnit(ctx, v.UnitID, "disable"), outbound.Errorf(outbound.Refused,
			"Their unit is disabled but not vacated, because it has a visitor whom Hasp did not add. Remove that visitor in OpenTech's console."))
	default:
		err = f.onUnit(ctx, v.UnitID, "vacate")
	}
	if err == nil {
		f.roster.visitors = slices.DeleteFunc(f.roster.visitors, func(other visitor) bool { return other.ID == v.ID })
	}
	return err
}

// home picks a tenant's first unit that OpenTech can name and that nobody else is on. Anyone else goes on the holding unit.
func (f *facility) home(want *domain.Want) (name string, isTenant bool) {
	holding := f.Settings[holdingUnit]
	for _, name := range want.Units {
		u := f.roster.unitNamed(name)
		free := u == nil && len(name) <= maxUnitName || u != nil && !f.roster.shared(u.ID, 0)
		if want.Pass == "" && free && !strings.EqualFold(name, holding) {
			return name, true
		}
	}
	return holding, false
}

func (f *facility) add(ctx context.Context, want *domain.Want) (string, error) {
	name, isTenant := f.home(want)
	if f.roster.unitNamed(name) == nil {
		body, _ := json.Marshal(map[string]string{"unitNumber": name})
		// The shape of the reply is not known, so the new unit's id comes from the list.
		if err := f.do(ctx, "/units", body); err != nil {
			return "", err
		}
		if err := f.read(ctx); err != nil {
			return "", err
		}
		f.roster.written = true
	}
	u := f.roster.unitNamed(name)
	if u == nil {
		return "", gate.Peer.Lacks("record of the unit that was just added")
	}
	if !isTenant && f.roster.rented(u.ID) {
		return "", errHoldingRented
	}
	reply, err := call(ctx, f, "/visitors", fieldsOf(want, u.ID, &isTenant), outbound.DecodeJSON[struct{ Visitor visitor }])
	if err != nil {
		return "", err
	}
	if reply.Visitor.ID == 0 {
		return "", gate.Peer.Lacks("id for the new visitor")
	}
	f.roster.visitors = append(f.roster.visitors, reply.Visitor)
	return strconv.FormatInt(reply.Visitor.ID, 10), nil
}
