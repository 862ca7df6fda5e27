package facility_test

import (
	"testing"

	"hasp/internal/access"
	"hasp/internal/facility"
)

func TestANegativeForgivenessWindowIsAcceptedButNegativeGraceIsNot(t *testing.T) {
	policy, problems := facility.ParsePolicy(access.DefaultPolicy(), facility.PolicyText{"pms_lockout_move_in_grace_days": "-1", "grace_period_days": "-1"})
	if policy.MoveInGraceDays != -1 || len(problems) != 1 || problems.For("grace_period_days") == "" {
		t.Errorf("got a window of %d and problems %v", policy.MoveInGraceDays, problems)
	}
}
