package location_test

import (
	"maps"
	"strings"
	"testing"

	"hasp/internal/domain/access"
	"hasp/internal/manage/location"
)

func TestPolicyReadsBackAsTyped(t *testing.T) {
	policy, problems := location.ParsePolicy(access.DefaultPolicy(), location.PolicyText{
		"balance_threshold": "$1,250.5", "grace_period_days": " 5 ", "respect_pms_lockout": "", "blanket_delinquency": "Yes", "timezone": "Asia/Tokyo",
	})
	want := location.PolicyText{
		"balance_threshold": "1250.50", "grace_period_days": "5", "respect_pms_lockout": "false", "respect_pms_lock_exempt": "true",
		"blanket_delinquency": "true", "timezone": "Asia/Tokyo", "pms_lockout_move_in_grace_days": "2",
	}
	if got := location.FormatPolicy(policy); len(problems) > 0 || !maps.Equal(got, want) {
		t.Errorf("got %v with %v", got, problems)
	}
	if again, _ := location.ParsePolicy(access.DefaultPolicy(), want); !again.Equal(policy) {
		t.Errorf("read back as %+v", again)
	}
}

func TestEachBadSettingIsNamed(t *testing.T) {
	bad := location.PolicyText{
		"balance_threshold": "-1", "grace_period_days": "3651", "blanket_delinquency": "perhaps",
		"timezone": "Local", "pms_lockout_move_in_grace_days": "two", "grace": "grace",
	}
	_, problems := location.ParsePolicy(access.DefaultPolicy(), bad)
	for name, typed := range bad {
		if !strings.Contains(problems.For(name), typed) {
			t.Errorf("%s=%s gave %q", name, typed, problems.For(name))
		}
	}
}
