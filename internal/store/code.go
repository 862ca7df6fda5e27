package store

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql/driver"
	"fmt"

	"hasp/internal/base/crypt"
	"hasp/internal/domain"
)

// vault keeps gate codes unreadable from the database alone.
type vault struct {
	box       crypt.Box
	digestKey []byte
}

// UseKey lets the database's transactions read and write gate codes, which no column holds in the clear.
func (db *DB) UseKey(key crypt.Key) {
	db.vault = vault{key.Box("gate codes"), key.Derive("gate code digests")}
}

func (v *vault) digest(location domain.LocationID, code domain.Code) []byte {
	mac := hmac.New(sha256.New, v.digestKey)
	fmt.Fprint(mac, int64(location), ":", code.Digits())
	return mac.Sum(nil)[:16]
}

// sealedCode stores a code encrypted, and no code as NULL.
type sealedCode struct {
	vault *vault
	code  *domain.Code
}

func (tx *Tx) sealed(code *domain.Code) sealedCode { return sealedCode{&tx.db.vault, code} }

func (s sealedCode) Value() (driver.Value, error) {
	if *s.code == "" {
		return nil, nil
	}
	return s.vault.box.Seal([]byte(s.code.Digits())), nil
}

func (s sealedCode) Scan(src any) error {
	plain, err := scanAs[[]byte](src)
	if plain != nil {
		plain, err = s.vault.box.Open(plain)
	}
	*s.code = domain.Code(plain)
	return err
}

func (tx *Tx) codeTable() table[domain.GateCode] {
	return tableOf("gate_codes", func(c *domain.GateCode) row {
		return row{
			{"id", &c.ID}, {"location_id", &c.LocationID}, {"tenant_id", &c.TenantID}, {"pass_id", &c.PassID}, {"sealed_code", tx.sealed(&c.Code)},
			{"origin", &c.Origin}, {"created_at", &c.CreatedAt}, {"retired_at", &c.RetiredAt}, {"replaced", &c.Replaced},
		}
	})
}

func (tx *Tx) codes(c *conditions, rest string) ([]domain.GateCode, error) {
	t := tx.codeTable()
	return list(tx, t.fields, t.selectAs("g")+c.where()+rest, c.args...)
}

func first[T any](rows []T, err error) (row T, _ error) {
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

func ofHolder(alias string, h domain.Holder) *conditions {
	if h.PassID != 0 {
		return new(conditions).add(alias+".pass_id = ?", h.PassID)
	}
	return new(conditions).add(alias+".tenant_id = ?", h.TenantID)
}

// CodeOf returns a holder's code, which is zero if they have none.
func (tx *Tx) CodeOf(h domain.Holder) (domain.GateCode, error) {
	return first(tx.codes(ofHolder("g", h).add("g.retired_at IS NULL"), ""))
}

// LastCodeOf returns the code that was retired with a holder, which is zero if there is none.
func (tx *Tx) LastCodeOf(h domain.Holder) (domain.GateCode, error) {
	return first(tx.codes(ofHolder("g", h).add("g.retired_at IS NOT NULL AND g.replaced = FALSE"), " ORDER BY g.retired_at DESC, g.id DESC LIMIT 1"))
}

// CodesAt returns the codes in use at a location.
func (tx *Tx) CodesAt(location domain.LocationID) ([]domain.GateCode, error) {
	return tx.codes(new(conditions).add("g.location_id = ? AND g.retired_at IS NULL", location), " ORDER BY g.id")
}

// FindCode returns the record of those digits at a location, retired or not. It is zero if there is none.
func (tx *Tx) FindCode(location domain.LocationID, code domain.Code) (domain.GateCode, error) {
	return first(tx.codes(new(conditions).add("g.location_id = ? AND g.digest = ?", location, tx.db.vault.digest(location, code)), ""))
}

// InsertCode adds a code.
func (w FactWriter) InsertCode(c *domain.GateCode) error {
	c.CreatedAt = w.Now
	return w.codeTable().insert(w.Tx, c, field{"digest", w.db.vault.digest(c.LocationID, c.Code)})
}

// UpdateCode saves whose a code is, and whether it is retired.
func (w FactWriter) UpdateCode(c *domain.GateCode) error {
	return update(w.Tx, "gate_codes", c.ID, w.codeTable().row(c).only("tenant_id", "origin", "retired_at", "replaced"))
}

// DeleteCode forgets a code, which frees its digits.
func (w FactWriter) DeleteCode(c *domain.GateCode) error {
	return w.exec(`DELETE FROM gate_codes WHERE id = $1`, c.ID)
}

// HasCodesOrKeypads reports whether a change at a location can concern a code. Every pass has one.
func (tx *Tx) HasCodesOrKeypads(location domain.LocationID) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM keypads WHERE location_id = $1) OR EXISTS (SELECT 1 FROM gate_codes WHERE location_id = $1)`, location)
}

// UnitsRentedBy returns the units of a tenant's present tenancies in natural order, whether or not the link to them is lost.
func (tx *Tx) UnitsRentedBy(tenant domain.TenantID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.id IN (SELECT unit_id FROM tenancies WHERE tenant_id = $1 AND ended_at IS NULL) ORDER BY u.sort_key, u.id`, tenant)
}

// RentedUnitsAt returns a location's rented units in natural order.
func (tx *Tx) RentedUnitsAt(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1 AND u.tenancy_id IS NOT NULL ORDER BY u.sort_key, u.id`, location)
}
