package access_test

import (
	"slices"
	"testing"

	"hasp/internal/domain/access"
)

func TestStaffRoleOpens(t *testing.T) {
	for role, want := range map[access.StaffRole][]access.Outcome{
		{}:                      nil,
		{AllowVacant: true}:     {access.Vacant},
		{AllowPermitted: true}:  {access.Active, access.PMSExempt, access.SystemExempt},
		{AllowDenied: true}:     {access.Delinquent, access.PMSLockout, access.SystemLockout, access.FutureMoveIn, access.Blanket},
		{AllowAuction: true}:    {access.Auction},
		{AllowUnrentable: true}: {access.Unrentable},
	} {
		for o := range access.Outcome(access.OutcomeCount) {
			if got := role.Opens(o); got != slices.Contains(want, o) {
				t.Errorf("%+v opens %s: %t", role, o, got)
			}
		}
	}
}
