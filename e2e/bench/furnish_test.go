package bench

import (
	"fmt"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// furnish fills a location as use would: one synced unit in twenty has had another tenant, and staff let some units themselves.
// Those have rent and a gate code, and one in ten has a guest.
func (e *estate) furnish(location, standalone int) {
	var earlier []apply.Change
	for i, c := range e.roster(location, 0, 0) {
		if i%20 == 0 {
			c.Tenant = fact.Set(apply.Tenant{ExternalID: fmt.Sprint("F", location, "-", i), Details: fact.Details{FirstName: fact.Set("Former"), LastName: fact.Set(spell(i))}})
			earlier = append(earlier, c)
		}
	}
	e.sweep(location, earlier)
	e.sweep(location, e.roster(location, 0, 0))
	let := e.let(location, standalone, func(i int) (tenant, paidDays int) { return i, i%30 - 2 })
	must(e.b, e.DB.Write(e.b.Context(), func(tx *store.Tx) error {
		for i, u := range let {
			tenant, err := tx.TenantByID(u.TenantID)
			if err == nil {
				_, err = apply.SetCode(tx, &tenant, "", domain.Generated)
			}
			if err == nil && i%10 == 5 {
				_, err = apply.GivePass(tx, e.admin.Author, &domain.Pass{LocationID: u.LocationID, Kind: domain.GuestPass, Name: "Guest " + spell(i), UnitID: u.ID}, "")
			}
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

// let adds standalone units with a monthly rent, and says of each whose it is and for how many more days it is paid.
func (e *estate) let(location, units int, tenancy func(unit int) (tenant, paidDays int)) []domain.Unit {
	at := e.locations[location]
	today := civil.Of(e.DB.Now(), at.Policy.Zone)
	changes := make([]apply.Change, units)
	for i := range changes {
		tenant, paidDays := tenancy(i)
		changes[i] = apply.Change{
			Name: fact.Set(fmt.Sprint("R", i+1)), Listed: fact.Set(true),
			Tenant: fact.Set(apply.Tenant{Group: fmt.Sprint(tenant), Details: fact.Details{FirstName: fact.Set("Renter"), LastName: fact.Set(spell(tenant))}}),
			Update: fact.Update{Occupied: fact.Set(true), MoveIn: fact.Set(today.AddDays(-400)), PaidThrough: fact.Set(today.AddDays(paidDays))},
		}
	}
	terms := &apply.Billing{Terms: fact.Set(rent.Terms{Rent: money.FromCents(9900), Period: rent.Monthly})}
	for i, result := range e.Apply(at, apply.Batch{Changes: changes}).Results {
		changes[i] = apply.Change{Unit: result.Unit.After.ID, Billing: terms}
	}
	let := make([]domain.Unit, units)
	for i, result := range e.Apply(at, apply.Batch{Changes: changes}).Results {
		let[i] = result.Unit.After
	}
	return let
}

func (e *estate) unit(location int, name string) domain.Unit {
	return read(e, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(e.locations[location].ID, name) })[0]
}

func (e *estate) tenantPath(u domain.Unit) string {
	return "/tenants/" + read(e, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(u.TenantID) }).ULID
}
