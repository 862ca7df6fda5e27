package location_test

import (
	"testing"

	"hasp/internal/domain/access"
	"hasp/internal/manage/location"
)

func TestANegativeForgivenessWindowIsAcceptedButNegativeGraceIsNot(t *testing.T) {
	policy, problems := location.ParsePolicy(access.DefaultPolicy(), location.PolicyText{"pms_lockout_move_in_grace_days": "-1", "grace_period_days": "-1"})
	if policy.MoveInGraceDays != -1 || len(problems) != 1 || problems.For("grace_period_days") == "" {
		t.Errorf("got a window of %d and problems %v", policy.MoveInGraceDays, problems)
	}
}
