package apply

import (
	"cmp"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/store"
)

// BuyerTime is how long a buyer's pass lasts if it is given no end.
const BuyerTime = 7 * 24 * time.Hour

// GivePass adds a pass with that code, or a generated one if it is blank, and returns the code.
// The caller fills in the location, kind, name, contact, times, and the unit or the zones and units, and checks who may give it.
func GivePass(tx *store.Tx, by domain.Author, pass *domain.Pass, code domain.Code) (domain.Code, error) {
	g, err := OpenGates(tx, pass.LocationID)
	if err != nil {
		return "", err
	}
	units, err := tx.UnitsOfPass(pass)
	if err != nil {
		return "", err
	}
	at, err := tx.LocationByID(pass.LocationID)
	if err != nil {
		return "", err
	}
	pass.CompanyID, pass.GivenBy, pass.Status = at.CompanyID, by.Name, domain.PassUpcoming
	if err := checkPass(pass, units, tx.Now); err != nil {
		return "", err
	}
	if err := g.tx.InsertPass(pass); err != nil {
		return "", err
	}
	if code, err = g.issue(domain.Holder{PassID: pass.ID}, code, domain.Typed); err != nil {
		return "", err
	}
	summary := "Gave " + pass.Name + " a " + string(pass.Kind) + "'s pass"
	if pass.UnitID != 0 {
		summary += " to " + units[0].Name
	}
	return code, g.conclude(by, pass, summary)
}

// checkPass refuses a pass that could not work, and fills in what was left out.
func checkPass(pass *domain.Pass, units []domain.Unit, now time.Time) error {
	var problems fault.Fields
	pass.Name = problems.Required("name", pass.Name, "Enter the name of whoever will use it.")
	if pass.From.Before(now) {
		pass.From = now
	}
	if pass.Until.IsZero() && pass.Kind == domain.BuyerPass {
		pass.Until = pass.From.Add(BuyerTime)
	}
	switch {
	case pass.Until.IsZero() && pass.Kind == domain.ContractorPass:
		problems.Add("until", "Say when it ends.")
	case !pass.Until.IsZero() && !pass.Until.After(now):
		problems.Add("until", "That time has passed.")
	case !pass.Until.IsZero() && !pass.Until.After(pass.From):
		problems.Add("until", "It must end after it starts.")
	}
	if pass.Kind == domain.ContractorPass && pass.UnitID == 0 {
		if len(pass.Zones) == 0 {
			problems.Add("zones", "Choose at least one zone.")
		}
		for i := range units {
			if !pass.Kind.Admits(&units[i]) {
				problems.Add("units", "%s may hold somebody's goods, so a contractor cannot be let into it.", units[i].Name)
			}
		}
		return problems.Err()
	}
	if pass.UnitID == 0 || pass.Kind != domain.GuestPass && pass.Kind != domain.BuyerPass {
		problems.Add("kind", "A pass to a unit is for a guest or a buyer.")
		return problems.Err()
	}
	pass.TenancyID = units[0].TenancyID
	return cmp.Or(checkUnitOfPass(pass.Kind, &units[0]), problems.Err())
}

func checkUnitOfPass(kind domain.PassKind, u *domain.Unit) error {
	switch {
	case u.Archived():
		return fault.New(fault.Conflict, "%s is archived.", u.Name)
	case kind == domain.GuestPass && u.TenantID == 0:
		return fault.New(fault.Conflict, "%s has no tenant, so it can have no guest.", u.Name)
	case kind == domain.BuyerPass && !u.Auction:
		return fault.New(fault.Conflict, "%s is not in auction, so it can have no buyer.", u.Name)
	case kind == domain.BuyerPass && !kind.Admits(u):
		return fault.New(fault.Conflict, "A buyer's pass would not open %s: an override, the unrentable flag or a lack of hardware comes before its auction.", u.Name)
	}
	return nil
}

// RevokePass ends a pass at once. One that has ended is left as it is. The caller checks who may revoke it.
func RevokePass(tx *store.Tx, by domain.Author, id domain.PassID) error {
	pass, err := tx.PassByID(id)
	if err != nil {
		return err
	}
	g, err := OpenGates(tx, pass.LocationID)
	if err != nil {
		return err
	}
	// One that lapsed is revoked too, so that undoing the move-out does not bring it back.
	if pass, err = tx.PassByID(id); err != nil || pass.Ended() && pass.Status != domain.PassLapsed {
		return err
	}
	pass.Status, pass.EndedAt = domain.PassRevoked, tx.Now
	return g.conclude(by, &pass, "Revoked the pass of "+pass.Name)
}

// conclude records what somebody did to a pass, and carries it through.
func (g *Gates) conclude(by domain.Author, pass *domain.Pass, summary string) error {
	entry := domain.Activity{CompanyID: pass.CompanyID, LocationID: pass.LocationID, UnitID: pass.UnitID, Author: by, Topic: domain.TopicGates, Summary: summary}
	if err := g.tx.InsertActivity(&entry); err != nil {
		return err
	}
	g.activity = entry.ID
	if err := g.settle(pass, true); err != nil {
		return err
	}
	return g.Finish()
}

// SettlePasses starts and ends a location's passes as their times come.
func SettlePasses(tx *store.Tx, location domain.LocationID) error {
	g, err := OpenGates(tx, location)
	if err != nil {
		return err
	}
	if err := g.settlePasses(nil); err != nil {
		return err
	}
	return g.Finish()
}

// settlePasses settles the passes that these units bear on or, given none, all that have not ended.
func (g *Gates) settlePasses(units []domain.UnitID) error {
	passes, err := g.tx.OpenPasses(g.location, units)
	for i := 0; i < len(passes) && err == nil; i++ {
		err = g.settle(&passes[i], false)
	}
	return err
}

// settle stores how a pass stands now, and records the keys that it gains and loses.
func (g *Gates) settle(pass *domain.Pass, edited bool) error {
	units, err := g.tx.UnitsOfPass(pass)
	if err != nil {
		return err
	}
	holder := domain.Holder{PassID: pass.ID}
	g.touch(holder)
	status, doors := pass.StatusAt(g.tx.Now, units), keyring.PassDoors(g.points, pass, units, g.tx.Now)
	if !edited && status == pass.Status && slices.Equal(doors, pass.Doors) {
		return nil
	}
	if err := cmp.Or(g.recordKeys(pass, pass.Doors, doors, false), g.recordKeys(pass, doors, pass.Doors, true)); err != nil {
		return err
	}
	if pass.Status, pass.Doors = status, doors; status.Over() {
		pass.EndedAt = g.tx.Now
		code, err := g.tx.CodeOf(holder)
		if err := cmp.Or(err, g.retire(&code, false)); err != nil {
			return err
		}
	}
	return cmp.Or(g.tx.UpdatePass(pass), g.tx.BumpRevision(g.location))
}

// recordKeys records a change for each of some doors that is not among the others.
func (g *Gates) recordKeys(pass *domain.Pass, doors, others []domain.PassDoor, gained bool) error {
	for _, door := range doors {
		if slices.ContainsFunc(others, func(other domain.PassDoor) bool { return other.Door == door.Door }) {
			continue
		}
		change := domain.KeyChange{
			CompanyID: pass.CompanyID, LocationID: pass.LocationID, ActivityID: g.activity, At: g.tx.Now,
			PassID: pass.ID, Door: door.Door, DoorULID: door.ULID, DoorName: door.Name, Gained: gained,
		}
		if err := cmp.Or(g.tx.AppendKeyChange(&change), announceKey(g.tx.Tx, change)); err != nil {
			return err
		}
	}
	return nil
}

// reviveGuests brings back the guests of a tenancy whose end was undone.
func (g *Gates) reviveGuests(tenancy domain.TenancyID) error {
	guests, err := g.tx.LapsedGuests(tenancy)
	for i := 0; i < len(guests) && err == nil; i++ {
		guests[i].EndedAt = time.Time{}
		err = cmp.Or(g.revive(domain.Holder{PassID: guests[i].ID}), g.settle(&guests[i], true))
	}
	return err
}
