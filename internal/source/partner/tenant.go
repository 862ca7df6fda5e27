package partner

import (
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
)

// people holds the records that a partner already has, by its id for each person.
type people map[string][]domain.Tenant

func (p *session) knownPeople(ids ...string) (people, error) {
	records, err := p.tx.PartnerTenants(p.bearer.Reach, ids...)
	known := make(people, len(records))
	for _, record := range records {
		known[record.ExternalID] = append(known[record.ExternalID], record)
	}
	return known, err
}

// named returns a tenant for the apply line. Someone who is new to a location brings their details from another.
func (known people) named(id string, at domain.LocationID, d fact.Details) apply.Tenant {
	records := known[id]
	if len(records) > 0 && !slices.ContainsFunc(records, func(t domain.Tenant) bool { return t.LocationID == at }) {
		t := records[0]
		d = fact.Details{
			FirstName: fact.Set(d.FirstName.Or(t.FirstName)), LastName: fact.Set(d.LastName.Or(t.LastName)),
			Phone: fact.Set(d.Phone.Or(t.Phone)), Email: fact.Set(d.Email.Or(t.Email)),
		}
	}
	return apply.Tenant{ExternalID: id, Details: d}
}

// Correction is a change to a tenant's details or id.
type Correction struct {
	Person
	ExternalID fact.Value[string]
}

// Correct changes a tenant, at every location reached where the partner knows them by the same id.
func Correct(bearer apitoken.Bearer, tenantULID string, c Correction) idempotency.Write[domain.PlacedTenant] {
	return write(bearer, func(p *session) (none domain.PlacedTenant, err error) {
		if err := p.correct(tenantULID, c); err != nil {
			return none, err
		}
		return p.tx.PortfolioTenant(bearer.Reach, tenantULID)
	})
}

func (p *session) correct(tenantULID string, c Correction) error {
	if err := p.bearer.Require(apitoken.WriteTenants); err != nil {
		return err
	}
	tenant, records, err := p.lockTenant(tenantULID)
	if err != nil {
		return err
	}
	at, err := p.locationByID(tenant.LocationID)
	if err != nil {
		return err
	}
	details, refusal := c.in(at.Country, "")
	if refusal != nil {
		return refusal
	}
	change := apply.TenantChange{Details: details}
	if id := c.ExternalID.Or(tenant.ExternalID); id != tenant.ExternalID && tenant.Source != domain.Pull { // the apply line refuses a PMS's
		if err := p.checkNewID(tenant, records, id, details.Phone.Or("")); err != nil {
			return err
		}
		change.ExternalID = fact.Set(id)
	}
	for _, record := range records {
		change.Tenant = record.ID
		batch := p.batchAt(record.LocationID)
		batch.Tenants, batch.Summary = []apply.TenantChange{change}, "Corrected the details of "+record.Label()
		if _, err := apply.RunWhole(p.tx, batch); err != nil {
			return err
		}
	}
	return nil
}

// lockTenant returns a tenant and all of their records, in order of location, once nobody else can change them.
func (p *session) lockTenant(ulid string) (tenant domain.Tenant, records []domain.Tenant, err error) {
	if err := p.lockIDs(); err != nil {
		return tenant, nil, err
	}
	if tenant, err = p.tx.Tenant(p.bearer.Reach, ulid); err != nil {
		return tenant, nil, err
	}
	records = []domain.Tenant{tenant}
	if tenant.HasCompanyWideID() {
		if records, err = p.tx.PartnerTenants(p.bearer.Reach, tenant.ExternalID); err != nil {
			return tenant, nil, err
		}
	}
	for _, record := range records {
		if err := p.tx.LockLocation(record.LocationID); err != nil {
			return tenant, nil, err
		}
	}
	if tenant, err = p.tx.TenantByID(tenant.ID); err == nil && tenant.MergedInto != 0 {
		err = fault.Missing("tenant")
	}
	return tenant, records, err
}

// checkNewID guards an id, since whoever has it gets the tenant's keys.
func (p *session) checkNewID(tenant domain.Tenant, records []domain.Tenant, id, phone string) error {
	if id == "" {
		return nil
	}
	holders, err := p.tx.TenantsWithExternalID(domain.Scope{Company: tenant.CompanyID}, id)
	if err != nil {
		return err
	}
	for _, holder := range holders {
		alongside := slices.ContainsFunc(records, func(t domain.Tenant) bool { return t.LocationID == holder.LocationID })
		samePerson := tenant.Phone != "" && tenant.Phone == holder.Phone
		if alongside || holder.HasCompanyWideID() && !samePerson {
			return fault.New(fault.Conflict, "The id %s already belongs to another tenant.", id).WithCode(apply.CodeTenantIDTaken)
		}
	}
	switch {
	case tenant.ExternalID != "":
		return nil
	case phone == "":
		return fault.New(fault.Conflict, "This tenant has no id yet. Send their phone as well, to prove that you mean the same person.").WithCode("claim_phone_required")
	case phone != tenant.Phone:
		return fault.New(fault.Conflict, "That is not the phone on this tenant's record.").WithCode("claim_phone_mismatch")
	}
	return nil
}
