package location

import (
	"cmp"
	"context"
	"fmt"

	"hasp/internal/base/contact"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// DefaultZoneName is the name of the zone that a location starts with.
const DefaultZoneName = "Main"

// Details are what an admin says about a location, as typed.
type Details struct {
	Name    string
	Country string // US if blank
	Code    string // what a PMS or partner calls it; may be blank

	Relabel bool // they accept that a new country relabels its money
}

// NewLocation is a location to add, as typed.
type NewLocation struct {
	Details
	// The names of gates that lead to the default zone, or blank. With one name for both, it is one gate.
	Gate        string // with a lock
	Serial      string // of that lock; made up if blank
	Keypad      string
	NeedsSerial bool       // refuses a blank Serial
	Like        string     // the ULID of a location whose policy it starts from, if not the default one
	Policy      PolicyText // settings left out are as in the policy that it starts from
}

// AddLocation adds a location to the actor's company, with its default zone and any gate.
func (s *Service) AddLocation(ctx context.Context, actor permission.Actor, in NewLocation) (domain.Location, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (domain.Location, error) { return s.AddLocationIn(tx, actor, in) })
}

// AddLocationIn is AddLocation inside the caller's transaction.
func (s *Service) AddLocationIn(tx *store.Tx, actor permission.Actor, in NewLocation) (domain.Location, error) {
	if err := actor.Require(permission.Administer); err != nil {
		return domain.Location{}, err
	}
	start := access.DefaultPolicy()
	if in.Like != "" {
		model, err := tx.Location(actor.Scope, in.Like)
		if err != nil {
			return domain.Location{}, err
		}
		start = model.Policy
	}
	policy, problems := ParsePolicy(start, in.Policy)
	in.Gate, in.Keypad = problems.Line("gate", in.Gate), problems.Line("keypad", in.Keypad)
	if in.NeedsSerial {
		in.Serial = problems.Required("gate_serial", in.Serial, "Enter the serial number on the gate's lock.")
	}
	location := domain.Location{CompanyID: actor.Scope.Company, Policy: policy}
	if err := in.applyTo(tx, &location, problems); err != nil {
		return location, err
	}
	if err := tx.InsertLocation(&location, actor.Author); err != nil {
		return location, err
	}
	zone := domain.Zone{LocationID: location.ID, Name: DefaultZoneName, IsDefault: true}
	if err := tx.InsertZone(&zone); err != nil {
		return location, err
	}
	if err := s.addGates(tx, location, zone, in); err != nil {
		return location, err
	}
	return location, record(tx, actor, location.ID, "Added the location %s", location.Name)
}

func (s *Service) addGates(tx *store.Tx, at domain.Location, zone domain.Zone, in NewLocation) error {
	gate := domain.EntryPoint{LocationID: at.ID, Type: domain.Gate, Zones: []domain.ZoneID{zone.ID}}
	both := text.Key(in.Gate) == text.Key(in.Keypad)
	if in.Keypad != "" && !both {
		keypad := gate
		keypad.Name, keypad.HasKeypad = in.Keypad, true
		if err := tx.InsertEntryPoint(&keypad); err != nil {
			return err
		}
	}
	if in.Gate == "" {
		return nil
	}
	lock, err := s.locks.FindOrAdd(tx, at, cmp.Or(in.Serial, "gate-"+crypt.NewToken()[:8]))
	if err != nil {
		return err
	}
	gate.Name, gate.LockID, gate.HasKeypad = in.Gate, lock.ID, both
	return tx.InsertEntryPoint(&gate)
}

// DescribeLocation words all that EditLocation can change.
func DescribeLocation(l domain.Location) text.Description {
	return text.Description{{What: "name", Is: l.Name}, {What: "country", Is: l.Country}, {What: "PMS location code", Is: l.Code}}
}

// EditLocation changes a location's details, on which no decision depends. Seen is the token of its description, or blank.
func (s *Service) EditLocation(ctx context.Context, actor permission.Actor, ulid string, in Details, seen string) error {
	return permission.Write(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) error {
		before, err := tx.LocationForUpdate(actor.Scope, ulid)
		if err != nil {
			return err
		}
		after := before
		if err := in.applyTo(tx, &after, nil); err != nil {
			return err
		}
		changes, err := fault.CheckEdit("This location", seen, DescribeLocation(before), DescribeLocation(after))
		if err != nil || len(changes) == 0 {
			return err
		}
		if seen != "" && !in.Relabel { // warnings belong to forms
			if err := warnOfRelabelling(tx, before, after); err != nil {
				return err
			}
		}
		if err := tx.UpdateLocation(after); err != nil {
			return err
		}
		return record(tx, actor, after.ID, "Changed the location: %s", changes)
	})
}

func warnOfRelabelling(tx *store.Tx, before, after domain.Location) error {
	was, is := before.Currency(), after.Currency()
	counts, err := tx.CountUnits(before.Scope(), domain.UnitFilter{})
	if err != nil || was == is || counts.Total() == 0 {
		return err
	}
	example := money.FromCents(100_00)
	return fault.Field("relabel", "Every balance, rent and past payment here would be shown in %s, and nothing is converted: %s (%s) becomes %s.",
		is.Code, was.Format(example), was.Code, is.Format(example))
}

// applyTo copies the details to a location, or refuses them along with the problems already found.
func (d Details) applyTo(tx *store.Tx, l *domain.Location, problems fault.Fields) (err error) {
	l.Name = problems.Required("name", d.Name, "Enter the location's name.")
	l.Code = problems.Line("pms_location_code", d.Code)
	l.Country, err = contact.ParseCountry(cmp.Or(d.Country, domain.DefaultCountry))
	problems.Check("country", err)

	if err := tx.AdvisoryLock(fmt.Sprint("locations of ", l.CompanyID)); err != nil {
		return err
	}
	company := domain.Scope{Company: l.CompanyID}
	namesakes, err := tx.LocationsNamed(company, l.Name)
	if err != nil {
		return err
	}
	for _, other := range namesakes {
		if other.ID != l.ID {
			problems.Add("name", "There is already a location called %s.", other.Name)
		}
	}
	switch other, err := tx.LocationByCode(company, l.Code); {
	case err == nil && other.ID != l.ID:
		problems.Add("pms_location_code", "%s already has this code.", other.Name)
	case err != nil && !fault.Is(err, fault.NotFound):
		return err
	}
	return problems.Err()
}
