package store

import (
	"hasp/internal/domain"
)

// EachLedger calls fn with each whole ledger of a location, former tenancies' too, oldest entry first.
func (tx *Tx) EachLedger(location domain.LocationID, fn func([]domain.BookedEntry)) error {
	var e domain.BookedEntry
	var key, open domain.LedgerKey
	var entries []domain.BookedEntry
	flush := func() {
		if len(entries) > 0 {
			fn(entries)
		}
		entries, open = nil, key
	}
	targets := append(ledgerTable.fields(&e.LedgerEntry), &key.Unit, &key.Number, &e.UnitName, &e.UnitULID,
		optional(&e.Tenant.FirstName), optional(&e.Tenant.LastName), optional(&e.TenantULID), &e.Former)
	err := tx.each(targets, func() error {
		if key != open {
			flush()
		}
		entries = append(entries, e)
		return nil
	}, `SELECT `+ledgerTable.of("e")+`, e.unit_id, e.ledger, u.name, u.ulid, t.first_name, t.last_name, t.ulid, y.ended_at IS NOT NULL
		FROM units began JOIN ledger_entries e ON e.unit_id = began.id LEFT JOIN tenancies y ON y.id = e.tenancy_id
		JOIN units u ON u.id = COALESCE(y.unit_id, e.unit_id) LEFT JOIN tenants t ON t.id = y.tenant_id
		WHERE began.location_id = $1 ORDER BY e.unit_id, e.ledger, e.number`, location)
	flush()
	return err
}

// Occupancy returns how many of a location's units are rented, and how many are rented or could be.
func (tx *Tx) Occupancy(location domain.LocationID) (rented, rentable int, err error) {
	err = tx.each([]any{&rented, &rentable}, func() error { return nil }, `SELECT COUNT(CASE WHEN occupied = TRUE THEN 1 END), COUNT(*)
		FROM units WHERE location_id = $1 AND archived_at IS NULL AND (occupied = TRUE OR pms_unrentable = FALSE)`, location)
	return rented, rentable, err
}

// CountWithoutRent returns how many of a location's rented standalone units charge no rent.
func (tx *Tx) CountWithoutRent(location domain.LocationID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM units WHERE location_id = $1
		AND source_type = 'standalone' AND occupied = TRUE AND archived_at IS NULL AND due_at IS NULL`, location)
}

// ChargesRent reports whether any unit at a location has a rent.
func (tx *Tx) ChargesRent(location domain.LocationID) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM units WHERE location_id = $1 AND archived_at IS NULL AND due_at IS NOT NULL)`, location)
}

// Sizes returns each size that a unit at a location has.
func (tx *Tx) Sizes(location domain.LocationID) ([]string, error) {
	return list(tx, single[string], `SELECT DISTINCT size FROM units WHERE location_id = $1 AND size IS NOT NULL`, location)
}

var depositTable = tableOf("deposits", func(d *domain.Deposit) row {
	return row{
		{"id", &d.ID}, {"ulid", &d.ULID}, {"location_id", &d.LocationID}, {"token", &d.Token}, {"digest", &d.Digest},
		{"at", &d.At}, {"author_name", &d.AuthorName}, {"payments", asJSON(&d.Payments)},
	}
})

var selectDeposits = depositTable.selectAs("d") + ` WHERE d.location_id = $1`

// InsertDeposit adds a deposit, and sets its ids.
func (tx *Tx) InsertDeposit(d *domain.Deposit) error {
	d.ULID, d.At = NewULID(tx.Now), tx.Now
	return depositTable.insert(tx, d)
}

// Deposit returns a location's deposit with that ULID, and says which of its payments have been reversed.
func (tx *Tx) Deposit(location domain.LocationID, ulid string) (domain.Deposit, error) {
	d, err := one(tx, "deposit", depositTable.fields, selectDeposits+` AND d.ulid = $2`, location, ulid)
	for i := range d.Payments {
		p := &d.Payments[i]
		p.Reversed = true
		for n := 0; n < len(p.Parts) && p.Reversed && err == nil; n++ {
			p.Reversed, err = tx.PartReversed(p.Parts[n])
		}
	}
	return d, err
}

// PartReversed reports whether a payment's entry has been taken back.
func (tx *Tx) PartReversed(part domain.PaymentPart) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM ledger_entries WHERE unit_id = $1 AND ledger = $2 AND reverses = $3 AND reverses > 0)`,
		part.Ledger.Unit, part.Ledger.Number, part.Entry)
}

// DepositSentAs returns the deposit that a form has already made, which is zero if it has made none.
func (tx *Tx) DepositSentAs(location domain.LocationID, token string) (domain.Deposit, error) {
	return oneOr(tx, domain.Deposit{}, depositTable.fields, selectDeposits+` AND d.token = $2 AND d.token <> ''`, location, token)
}

// Deposits returns a page of a location's deposits, newest first.
func (tx *Tx) Deposits(location domain.LocationID, page domain.Page) ([]domain.Deposit, error) {
	c := new(conditions).add("d.location_id = ?", location)
	query := depositTable.selectAs("d") + c.where() + ` ORDER BY d.id DESC` + c.limit(page)
	return list(tx, depositTable.fields, query, c.args...)
}

// TenancyKeeping returns the latest tenancy to have made an entry in a ledger.
func (tx *Tx) TenancyKeeping(key domain.LedgerKey) (domain.Tenancy, error) {
	return one(tx, "tenancy", tenancyTable.fields, selectTenancies+` WHERE y.id =
		(SELECT MAX(tenancy_id) FROM ledger_entries WHERE unit_id = $1 AND ledger = $2)`, key.Unit, key.Number)
}
