package store

import (
	"database/sql/driver"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

func policyRow(p *access.Policy) row {
	return row{
		{"balance_threshold", &p.BalanceThreshold}, {"grace_period_days", &p.GraceDays}, {"respect_pms_lockout", &p.RespectLockout},
		{"respect_pms_lock_exempt", &p.RespectLockExempt}, {"blanket_delinquency", &p.BlanketDelinquency},
		{"timezone", timezone{&p.Zone}}, {"pms_lockout_move_in_grace_days", &p.MoveInGraceDays},
	}
}

var policyVersionTable = tableOf("policy_history", func(v *domain.PolicyVersion) row {
	return append(row{{"at", &v.At}, {"author_name", &v.AuthorName}}, policyRow(&v.Policy)...)
})

// SetPolicy changes a location's policy and keeps the old one in its history.
func (w FactWriter) SetPolicy(id domain.LocationID, p access.Policy, by domain.Author) error {
	if err := update(w.Tx, "locations", id, policyRow(&p)); err != nil {
		return err
	}
	return w.recordPolicy(id, p, by)
}

func (tx *Tx) recordPolicy(id domain.LocationID, p access.Policy, by domain.Author) error {
	if err := tx.planRedraw(id, p.Zone); err != nil {
		return err
	}
	return policyVersionTable.insert(tx, &domain.PolicyVersion{At: tx.Now, AuthorName: by.Name, Policy: p}, field{"location_id", id})
}

// PolicyHistory returns every policy that a location has had, oldest first.
func (tx *Tx) PolicyHistory(id domain.LocationID) ([]domain.PolicyVersion, error) {
	return list(tx, policyVersionTable.fields,
		policyVersionTable.selectAs("p")+` WHERE p.location_id = $1 ORDER BY p.at, p.id`, id)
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
