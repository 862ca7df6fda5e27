package store

import (
	"database/sql/driver"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain/access"
)

// PolicyVersion is a location's policy from one moment until the next version.
type PolicyVersion struct {
	At         time.Time
	AuthorName string
	Policy     access.Policy
}

var (
	policyColumns = columnsOf(`balance_threshold grace_period_days respect_pms_lockout respect_pms_lock_exempt
		blanket_delinquency timezone pms_lockout_move_in_grace_days`)
	policyVersionColumns = append(columnsOf(`at author_name`), policyColumns...)
)

func policyFields(p *access.Policy) []any {
	return []any{
		&p.BalanceThreshold, &p.GraceDays, &p.RespectLockout, &p.RespectLockExempt,
		&p.BlanketDelinquency, timezone{&p.Zone}, &p.MoveInGraceDays,
	}
}

func policyVersionFields(v *PolicyVersion) []any {
	return append([]any{&v.At, &v.AuthorName}, policyFields(&v.Policy)...)
}

// SetPolicy changes a location's policy and keeps the old one in its history. It is for the apply line.
func (tx *Tx) SetPolicy(id LocationID, p access.Policy, by Author) error {
	if err := tx.exec(policyColumns.updateIn("locations"), append(policyFields(&p), id)...); err != nil {
		return err
	}
	return tx.recordPolicy(id, p, by)
}

func (tx *Tx) recordPolicy(id LocationID, p access.Policy, by Author) error {
	statement := append(columns{"location_id"}, policyVersionColumns...).insertInto("policy_history")
	return tx.exec(statement, append([]any{id}, policyVersionFields(&PolicyVersion{tx.Now, by.Name, p})...)...)
}

// PolicyHistory returns every policy that a location has had, oldest first.
func (tx *Tx) PolicyHistory(id LocationID) ([]PolicyVersion, error) {
	return list(tx, policyVersionFields,
		`SELECT `+policyVersionColumns.of("p")+` FROM policy_history p WHERE p.location_id = $1 ORDER BY p.at, p.id`, id)
}

// timezone stores a zone by its name.
type timezone struct{ zone **time.Location }

func (z timezone) Value() (driver.Value, error) { return (*z.zone).String(), nil }

func (z timezone) Scan(src any) error {
	name, err := scanAs[string](src)
	if err == nil {
		*z.zone, err = civil.LoadZone(name)
	}
	return err
}
