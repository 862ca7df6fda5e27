package opentech

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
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

// Send reads the unit first, because a call about a unit acts on whoever is on it now.
func (f *facility) Send(ctx context.Context, p *domain.Placement) (string, error) {
	if p.Step() == domain.AddCode {
		return f.add(ctx, &p.Want)
	}
	id := p.Held.EntryID
	v, neighbours, err := f.locate(ctx, id)
	if v.ID == 0 || v.IsPortalVisitor || f.roster.entry(v).Unit != p.Held.Unit {
		return id, err // reading it back will show what became of it
	}
	onHolding := f.roster.unitNamed(f.Settings[holdingUnit]) == f.roster.units[v.UnitID]
	switch step := p.Step(); {
	case step == domain.ChangeCode:
		return id, f.do(ctx, "/visitors/"+id+"/update", fieldsOf(&p.Want, v.UnitID, nil))
	case step == domain.SuspendCode:
		return id, f.onUnit(ctx, v.UnitID, "disable", delinquent)
	case step == domain.RestoreCode && (v.IsTenant || onHolding && !rented(neighbours)):
		return id, f.onUnit(ctx, v.UnitID, "enable", "Rented")
	}
	// Enabling somebody else's unit would let them in, so a guest who is stuck on one is removed and added afresh.
	return id, f.remove(ctx, v, len(neighbours) > 1)
}

// onUnit acts on a unit, which should then have that status.
func (f *facility) onUnit(ctx context.Context, unit int64, action, status string) error {
	err := f.do(ctx, fmt.Sprintf("/units/%d/%s", unit, action), noBody)
	if u := f.roster.units[unit]; err == nil && u != nil {
		u.Status = status
	}
	return err
}

func (f *facility) remove(ctx context.Context, v visitor, shared bool) (err error) {
	switch {
	case !v.IsTenant:
		err = f.do(ctx, fmt.Sprintf("/visitors/%d/remove", v.ID), noBody)
	case shared: // vacating would delete the others
		err = cmp.Or[error](f.onUnit(ctx, v.UnitID, "disable", delinquent), outbound.Errorf(outbound.Refused,
			"Their unit is disabled but not vacated, because it has a visitor whom Hasp did not add. Remove that visitor in OpenTech's console."))
	default:
		err = f.onUnit(ctx, v.UnitID, "vacate", "Vacant")
	}
	f.roster.removed[v.ID] = err == nil
	return err
}

// A unit is added only if a list as recent as this lacks it.
const rosterFresh = time.Minute

// unitFor returns the unit of that name, which it adds if OpenTech can, and who is on it. It is nil if there can be none.
func (f *facility) unitFor(ctx context.Context, name string) (_ *unit, visitors []visitor, err error) {
	if f.roster.unitNamed(name) == nil && (f.roster.units == nil || len(name) <= maxUnitName && f.Now().Sub(f.roster.readAt).Abs() > rosterFresh) {
		if _, err := f.readAll(ctx); err != nil {
			return nil, nil, err
		}
	}
	if u := f.roster.unitNamed(name); u != nil {
		if visitors, err = f.visitorsOn(ctx, u.ID); err != nil {
			return nil, nil, err
		}
		if now := f.roster.unitNamed(name); now == nil || now.ID != u.ID { // renamed or deleted in the console
			return f.unitFor(ctx, name)
		}
		return u, visitors, nil
	}
	if len(name) > maxUnitName {
		return nil, nil, nil
	}
	u, err := f.addUnit(ctx, name)
	return u, nil, err
}

func (f *facility) addUnit(ctx context.Context, name string) (*unit, error) {
	body, _ := json.Marshal(struct {
		Number string `json:"unitNumber"`
	}{name})
	added, err := call(ctx, f, "/units", body, func(reply outbound.Reply) (u unit, _ error) {
		// Its shape is not confirmed, so without the unit in it the list is read.
		wrapped, _ := outbound.DecodeJSON[struct{ Unit unit }](reply)
		return wrapped.Unit, gate.Peer.StatusError(reply.Status)
	})
	if err != nil {
		f.roster.readAt = time.Time{}
		return nil, err
	}
	if added.ID != 0 && added.Number == name {
		f.roster.addUnit(&added)
	} else if _, err := f.readAll(ctx); err != nil {
		return nil, err
	}
	if u := f.roster.unitNamed(name); u != nil {
		return u, nil
	}
	return nil, gate.Peer.Lacks("record of the unit that was just added")
}

// home picks a tenant's first unit that OpenTech can name and that nobody else is on. Anyone else goes on the holding unit.
func (f *facility) home(ctx context.Context, want *domain.Want) (_ *unit, isTenant bool, _ error) {
	holding := f.Settings[holdingUnit]
	for _, name := range want.Units {
		if want.Pass != "" || text.Fold(name) == text.Fold(holding) {
			continue
		}
		if u, visitors, err := f.unitFor(ctx, name); err != nil || u != nil && len(visitors) == 0 {
			return u, true, err
		}
	}
	u, visitors, err := f.unitFor(ctx, holding)
	if err == nil && (u == nil || rented(visitors)) {
		err = errHoldingRented
	}
	return u, false, err
}

func (f *facility) add(ctx context.Context, want *domain.Want) (string, error) {
	u, isTenant, err := f.home(ctx, want)
	if err != nil {
		return "", err
	}
	reply, err := call(ctx, f, "/visitors", fieldsOf(want, u.ID, &isTenant), outbound.DecodeJSON[struct{ Visitor visitor }])
	if err != nil {
		return "", err
	}
	if reply.Visitor.ID == 0 {
		return "", gate.Peer.Lacks("id for the new visitor")
	}
	f.roster.unitOf[reply.Visitor.ID] = u.ID
	return strconv.FormatInt(reply.Visitor.ID, 10), nil
}
