package partner

import (
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
)

// Create adds a vacant unit, or adopts the standalone unit of that name.
func Create(bearer apitoken.Bearer, name, externalID string, place Place) idempotency.Write[Pushed] {
	return write(bearer, func(p *session) (Pushed, error) {
		at, err := p.find(place)
		if err != nil {
			return Pushed{}, err
		}
		if err := p.claimID(externalID, domain.Unit{LocationID: at.ID}); err != nil {
			return Pushed{}, err
		}
		return p.pushOne(at.ID, "Added "+name, apply.Change{ExternalID: externalID, Name: fact.Set(name), Listed: fact.Set(true), OnlyNew: true})
	})
}

// Update writes a unit's money, flags and raw status.
func Update(bearer apitoken.Bearer, unitULID string, facts Facts) idempotency.Write[Pushed] {
	return writeUnit(bearer, unitULID, func(p *session, unit domain.Unit, at domain.Location) (Pushed, error) {
		return p.pushOne(at.ID, "", apply.Change{Unit: unit.ID, Update: facts.in(at.Policy.Zone)})
	})
}

// Tenancy is a whole tenancy. It names the tenant by the partner's id, by ours, by both, or else by their phone.
type Tenancy struct {
	TenantID   string
	TenantULID string
	Tenant     Person
	ExternalID string
	Name       fact.Value[string]
	Facts
}

// MoveIn gives a unit to a tenant, in place of any earlier one.
func MoveIn(bearer apitoken.Bearer, unitULID string, in Tenancy) idempotency.Write[Pushed] {
	return writeUnit(bearer, unitULID, func(p *session, unit domain.Unit, at domain.Location) (Pushed, error) {
		if err := p.claimID(in.ExternalID, unit); err != nil {
			return Pushed{}, err
		}
		tenant, err := p.newcomer(in, unit, at)
		if err != nil {
			return Pushed{}, err
		}
		update := in.in(at.Policy.Zone)
		update.Occupied, update.Auction, update.Unrentable = fact.Set(true), fact.Set(false), fact.Set(false)
		update.MoveIn, update.LockExempt = fact.Set(update.MoveIn.Or(civil.Date{})), fact.Set(update.LockExempt.Or(false))
		return p.pushOne(at.ID, "Moved a tenant into "+unit.Name,
			apply.Change{Unit: unit.ID, ExternalID: in.ExternalID, Name: in.Name, Update: update, Tenant: fact.Set(tenant)})
	})
}

// MoveOut leaves a unit vacant, with nothing of its last tenancy and no flags.
func MoveOut(bearer apitoken.Bearer, unitULID string) idempotency.Write[Pushed] {
	return writeUnit(bearer, unitULID, func(p *session, unit domain.Unit, at domain.Location) (Pushed, error) {
		off, blank, undated := fact.Clear[bool](), fact.Clear[string](), fact.Clear[civil.Date]()
		return p.pushOne(at.ID, "Moved the tenant out of "+unit.Name, apply.Change{Unit: unit.ID, Update: fact.Update{
			Occupied: off, LedgerID: blank, MoveIn: undated, Balance: fact.Clear[money.Amount](), PaidThrough: undated,
			Lockout: off, LockExempt: off, Auction: off, Unrentable: off, Status: blank,
		}})
	})
}

// writeUnit is write for a change to a unit that exists.
func writeUnit(bearer apitoken.Bearer, ulid string, push func(*session, domain.Unit, domain.Location) (Pushed, error)) idempotency.Write[Pushed] {
	return write(bearer, func(p *session) (Pushed, error) {
		unit, err := p.tx.Unit(bearer.Reach, ulid)
		if err != nil {
			return Pushed{}, err
		}
		if unit.Archived() {
			return Pushed{}, fault.Missing("unit")
		}
		at, err := p.locationByID(unit.LocationID)
		if err != nil {
			return Pushed{}, err
		}
		return push(p, unit, at)
	})
}

// claimID refuses an id that is another unit's: a partner's anywhere in the company, or a PMS's at the same location.
func (p *session) claimID(id string, unit domain.Unit) error {
	if id == "" || id == unit.ExternalID || unit.Source.Type == domain.Pull { // the apply line refuses the last
		return nil
	}
	if err := p.lockIDs(); err != nil {
		return err
	}
	known, err := p.tx.UnitsKnownAs(p.bearer.Reach.Company, []string{id})
	for _, other := range known {
		if other.ID != unit.ID && (isPushed(other) || other.LocationID == unit.LocationID) {
			return idTaken(id)
		}
	}
	return err
}

func (p *session) newcomer(in Tenancy, unit domain.Unit, at domain.Location) (none apply.Tenant, err error) {
	details, refusal := in.Tenant.in(at.Country, "tenant.")
	if refusal != nil {
		return none, refusal
	}
	if in.TenantULID == "" && in.TenantID == "" {
		return p.byPhone(details, unit)
	}
	if in.TenantULID != "" {
		record, err := p.tx.Tenant(p.bearer.Reach, in.TenantULID)
		switch {
		case fault.Is(err, fault.NotFound) || record.MergedInto != 0:
			return none, fault.Field("tenant_id", "This token reaches no such tenant.")
		case err != nil:
			return none, err
		case in.TenantID != "" && in.TenantID != record.ExternalID:
			return none, fault.Field("tenant_id", "This tenant does not have the id %s. Send one id or the other.", in.TenantID)
		case record.LocationID == at.ID:
			return apply.Tenant{ID: record.ID, Details: details}, nil
		case !record.HasCompanyWideID():
			return none, fault.Field("tenant_id", "This tenant is at another location.")
		}
		in.TenantID = record.ExternalID
	}
	people, err := p.knownPeople(in.TenantID)
	return people.named(in.TenantID, at.ID, details), err
}

// NameTheTenant refuses a move-in that does not say who is moving in.
const NameTheTenant = "Name the tenant with pms_tenant_id or tenant_id, or give their phone."

// byPhone returns the tenant whom a partner has no id for. A phone may be shared, so the name must not say otherwise.
func (p *session) byPhone(details fact.Details, unit domain.Unit) (none apply.Tenant, err error) {
	phone := details.Phone.Or("")
	if phone == "" {
		return none, fault.Field("pms_tenant_id", NameTheTenant)
	}
	if err := p.tx.LockLocation(unit.LocationID); err != nil {
		return none, err
	}
	records, err := p.tx.TenantsWithPhone(unit.LocationID, phone)
	tenant := apply.Tenant{Details: details}
	name := strings.TrimSpace(details.FirstName.Or("") + " " + details.LastName.Or(""))
	for _, record := range records {
		sameName := person.NamesAgree(name, record.FullName())
		if record.ID == unit.TenantID && (sameName || name == "" || record.FullName() == "") {
			return apply.Tenant{ID: record.ID, Details: details}, nil
		}
		if sameName && tenant.ID == 0 && record.Source != domain.Pull {
			tenant.ID = record.ID
		}
	}
	return tenant, err
}
