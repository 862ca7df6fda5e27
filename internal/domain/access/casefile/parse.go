package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain/access"
)

type engineCase struct {
	now    time.Time
	policy access.Policy
	units  []caseUnit
}

type casePolicy struct {
	access.Policy
	Timezone string `json:"timezone"`
}

type caseUnit struct {
	access.Facts
	Name           string              `json:"name"`
	Tenant         tenantKey           `json:"tenant"`
	HasUnitLock    bool                `json:"has_unit_lock"`
	HasEntryPoint  bool                `json:"has_entry_point"`
	TenantResolved *bool               `json:"tenant_identity_resolved"`
	Override       access.OverrideKind `json:"override"`
	OverrideUntil  time.Time           `json:"override_until"`
}

// tenantKey groups units. It is the JSON as written, so a string or a number will do.
type tenantKey string

func (k *tenantKey) UnmarshalJSON(data []byte) error {
	if s := string(data); s != "null" && s != `""` {
		*k = tenantKey(s)
	}
	return nil
}

func (u caseUnit) engineUnit() access.Unit {
	return access.Unit{
		Facts:         u.Facts,
		HasUnitLock:   u.HasUnitLock,
		HasEntryPoint: u.HasEntryPoint,
		TenantMatched: u.TenantResolved == nil || *u.TenantResolved,
		Override:      access.Override{Kind: u.Override, Until: u.OverrideUntil},
	}
}

// embedded takes the Go names of embedded structs out of a field's path.
var embedded = strings.NewReplacer("Policy.", "", "Facts.", "")

func parseCase(line []byte, now time.Time) (engineCase, error) {
	in := struct {
		Now    time.Time  `json:"now"`
		Policy casePolicy `json:"policy"`
		Units  []caseUnit `json:"units"`
	}{Now: now, Policy: casePolicy{access.DefaultPolicy(), access.DefaultPolicy().Zone.String()}}
	if !bytes.HasPrefix(line, []byte("{")) {
		return engineCase{}, errors.New("a case is one JSON object")
	}
	if err := json.Unmarshal(line, &in); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return engineCase{}, fmt.Errorf("%s cannot be a JSON %s", embedded.Replace(wrong.Field), wrong.Value)
		}
		return engineCase{}, err
	}
	for _, u := range in.Units {
		if u.Override != access.NoOverride && u.Override != access.ExemptOverride && u.Override != access.LockoutOverride {
			return engineCase{}, fmt.Errorf("unit %q: override is %q, not exempt or lockout", u.Name, u.Override)
		}
	}
	policy, err := in.Policy.enginePolicy()
	return engineCase{in.Now, policy, in.Units}, err
}

func (p casePolicy) enginePolicy() (_ access.Policy, err error) {
	if p.GraceDays < 0 || p.GraceDays > access.MaxPolicyDays {
		return access.Policy{}, fmt.Errorf("grace_period_days must be from 0 to %d", access.MaxPolicyDays)
	}
	if p.MoveInGraceDays > access.MaxPolicyDays {
		return access.Policy{}, fmt.Errorf("pms_lockout_move_in_grace_days must be at most %d", access.MaxPolicyDays)
	}
	p.Zone, err = civil.LoadZone(p.Timezone)
	return p.Policy, err
}
