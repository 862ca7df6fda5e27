package store

import (
	"time"

	"hasp/internal/domain"
)

var passTable = tableOf("passes", func(p *domain.Pass) row {
	return row{
		{"id", &p.ID}, {"ulid", &p.ULID}, {"company_id", &p.CompanyID}, {"location_id", &p.LocationID}, {"kind", &p.Kind},
		{"name", &p.Name}, {"phone", &p.Phone}, {"email", &p.Email}, {"starts_at", &p.From}, {"ends_at", &p.Until},
		{"unit_id", &p.UnitID}, {"tenancy_id", &p.TenancyID}, {"zones", asJSON(&p.Zones)}, {"units", asJSON(&p.Units)},
		{"given_by", &p.GivenBy}, {"by_tenant", &p.ByTenant}, {"created_at", &p.CreatedAt},
		{"status", &p.Status}, {"doors", asJSON(&p.Doors)}, {"ended_at", &p.EndedAt},
	}
})

var selectPasses = passTable.selectAs("s")

// InsertPass adds a pass and sets its ids.
func (w FactWriter) InsertPass(p *domain.Pass) error {
	p.ULID, p.CreatedAt = NewULID(w.Now), w.Now
	return passTable.insert(w.Tx, p, field{"due_at", p.DueAt()})
}

// UpdatePass saves how a pass stands.
func (w FactWriter) UpdatePass(p *domain.Pass) error {
	return update(w.Tx, "passes", p.ID, append(passTable.row(p).only("status", "doors", "ended_at"), field{"due_at", p.DueAt()}))
}

// Pass returns the pass with that ULID.
func (tx *Tx) Pass(scope domain.Scope, ulid string) (domain.Pass, error) {
	c := within(scope, "s.company_id", "s.location_id").add("s.ulid = ?", ulid)
	return one(tx, "pass", passTable.fields, selectPasses+c.where(), c.args...)
}

// PassByID returns the pass that a row in hand refers to.
func (tx *Tx) PassByID(id domain.PassID) (domain.Pass, error) {
	return one(tx, "pass", passTable.fields, selectPasses+` WHERE s.id = $1`, id)
}

// UnitsOfPass returns the units that a pass is about.
func (tx *Tx) UnitsOfPass(p *domain.Pass) (units []domain.Unit, err error) {
	units = make([]domain.Unit, len(p.UnitIDs()))
	for i, id := range p.UnitIDs() {
		if units[i], err = tx.UnitByID(id); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// OpenPasses returns a location's passes that have not ended. Given units, it leaves out the guests and buyers of others.
func (tx *Tx) OpenPasses(location domain.LocationID, units []domain.UnitID) ([]domain.Pass, error) {
	c := new(conditions).add("s.location_id = ? AND s.ended_at IS NULL", location)
	if units != nil {
		oneOf(c, "COALESCE(s.unit_id, 0)", append([]int64{0}, numbers(units)...))
	}
	return list(tx, passTable.fields, selectPasses+c.where()+` ORDER BY s.id`, c.args...)
}

func numbers[T any](ids []domain.ID[T]) []int64 {
	plain := make([]int64, len(ids))
	for i, id := range ids {
		plain[i] = int64(id)
	}
	return plain
}

// LapsedGuests returns the guests' passes that ended with a tenancy.
func (tx *Tx) LapsedGuests(tenancy domain.TenancyID) ([]domain.Pass, error) {
	return list(tx, passTable.fields, selectPasses+` WHERE s.tenancy_id = $1 AND s.kind = $2 AND s.status = $3`, tenancy, domain.GuestPass, domain.PassLapsed)
}

// LocationsWithPassesDue returns where a pass has a start or an end that has come.
func (tx *Tx) LocationsWithPassesDue() ([]domain.LocationID, error) {
	return list(tx, single[domain.LocationID], `SELECT DISTINCT location_id FROM passes WHERE due_at <= $1`, tx.Now)
}

// PassFilter narrows a list of passes. Its zero fields do not narrow it.
type PassFilter struct {
	Location domain.LocationID
	Unit     domain.UnitID
	Tenant   domain.TenantID // their guests; a buyer is nobody's
	Kind     domain.PassKind
	Open     bool // those that have not ended
	Ended    bool
	InPlay   bool // those that have not ended, or whose code a keypad has yet to give up
}

func (f PassFilter) conditions(scope domain.Scope) *conditions {
	c := within(scope, "s.company_id", "s.location_id")
	ifSet(c, "s.location_id = ?", f.Location)
	ifSet(c, "s.unit_id = ?", f.Unit)
	ifSet(c, "s.kind = ?", f.Kind)
	ifSet(c, "s.kind = 'guest' AND s.tenancy_id IN (SELECT id FROM tenancies WHERE tenant_id = ?)", f.Tenant)
	if f.Open {
		c.add("s.ended_at IS NULL")
	}
	if f.InPlay {
		c.add("(s.ended_at IS NULL OR EXISTS (SELECT 1 FROM placements p WHERE p.pass_id = s.id))")
	}
	if f.Ended {
		c.add("s.ended_at IS NOT NULL")
	}
	return c
}

// Passes returns a page of the passes in scope that pass a filter, newest first.
func (tx *Tx) Passes(scope domain.Scope, f PassFilter, page domain.Page) ([]domain.ListedPass, error) {
	c := f.conditions(scope)
	query := `SELECT ` + passTable.of("s") + `, l.ulid, l.name, l.country, l.timezone, u.ulid, u.name
		FROM passes s JOIN locations l ON l.id = s.location_id LEFT JOIN units u ON u.id = s.unit_id` + c.where() + ` ORDER BY s.id DESC` + c.limit(page)
	return list(tx, func(p *domain.ListedPass) []any {
		return append(passTable.fields(&p.Pass), &p.Place.ULID, &p.Place.Name, &p.Place.Country, timezone{&p.Place.Zone}, optional(&p.UnitULID), optional(&p.UnitName))
	}, query, c.args...)
}

// CountPasses returns how many passes in scope pass a filter.
func (tx *Tx) CountPasses(scope domain.Scope, f PassFilter) (int, error) {
	c := f.conditions(scope)
	return scalar[int](tx, `SELECT COUNT(*) FROM passes s`+c.where(), c.args...)
}

// PassToken is a short-lived token for the holder of a pass, whom a company token vouched for.
type PassToken struct {
	PassID              domain.PassID
	IssuerID            domain.APITokenID
	IssuedAt, ExpiresAt time.Time
}

var passTokenTable = tableOf("pass_tokens", func(t *PassToken) row {
	return row{{"pass_id", &t.PassID}, {"issuer_id", &t.IssuerID}, {"issued_at", &t.IssuedAt}, {"expires_at", &t.ExpiresAt}}
})

// InsertPassToken adds a token.
func (tx *Tx) InsertPassToken(t *PassToken, tokenHash string) error {
	return passTokenTable.insert(tx, t, field{"token_hash", tokenHash})
}

// PassToken returns the unexpired token with that hash.
func (tx *Tx) PassToken(tokenHash string) (PassToken, error) {
	return one(tx, "token", passTokenTable.fields, passTokenTable.selectAs("a")+` WHERE a.token_hash = $1 AND a.expires_at > $2`, tokenHash, tx.Now)
}
