package access

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// MaxPolicyDays bounds both of the policy's day counts.
const MaxPolicyDays = 3650

// Policy is a location's own rules.
type Policy struct {
	BalanceThreshold   money.Amount   `json:"balance_threshold"`
	GraceDays          int            `json:"grace_period_days"`
	RespectLockout     bool           `json:"respect_pms_lockout"`
	RespectLockExempt  bool           `json:"respect_pms_lock_exempt"`
	BlanketDelinquency bool           `json:"blanket_delinquency"`
	Zone               *time.Location `json:"-"`
	MoveInGraceDays    int            `json:"pms_lockout_move_in_grace_days"` // how long after a move-in the lockout flag is forgiven
}

// DefaultPolicy returns the policy of a new location.
func DefaultPolicy() Policy {
	return Policy{RespectLockout: true, RespectLockExempt: true, Zone: time.UTC, MoveInGraceDays: 2}
}

// Equal reports whether every setting is the same.
func (p Policy) Equal(q Policy) bool {
	return p.BalanceThreshold.Equal(q.BalanceThreshold) && p.GraceDays == q.GraceDays &&
		p.RespectLockout == q.RespectLockout && p.RespectLockExempt == q.RespectLockExempt &&
		p.BlanketDelinquency == q.BlanketDelinquency && p.Zone.String() == q.Zone.String() &&
		p.MoveInGraceDays == q.MoveInGraceDays
}

// LastGraceDay returns the last day on which a balance is tolerated, or no date if it always is.
func (p Policy) LastGraceDay(paidThrough civil.Date) civil.Date {
	return paidThrough.AddDays(p.GraceDays)
}

// LastForgivenDay returns the last day on which a new tenant's lockout flag is ignored, or no date if it never is.
func (p Policy) LastForgivenDay(moveIn civil.Date) civil.Date {
	if p.MoveInGraceDays <= 0 {
		return civil.Date{}
	}
	return moveIn.AddDays(p.MoveInGraceDays)
}

// Moment is a policy at one instant. It derives "today" once, for any number of decisions.
type Moment struct {
	policy Policy
	now    time.Time
	today  civil.Date
}

// At returns the policy as it applies at now.
func (p Policy) At(now time.Time) *Moment {
	return &Moment{policy: p, now: now, today: civil.Of(now, p.Zone)}
}

// Today returns the date at the facility.
func (m *Moment) Today() civil.Date { return m.today }
