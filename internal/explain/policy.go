package explain

import (
	"fmt"

	"hasp/internal/base/text"
	"hasp/internal/domain/access"
)

// Policy states all of a policy's settings in a few sentences, for a record that must stand by itself.
func (v Voice) Policy(p access.Policy) string {
	heeded := map[bool]string{true: "respected", false: "ignored"}
	lockout := heeded[p.RespectLockout]
	if p.RespectLockout && p.MoveInGraceDays > 0 {
		lockout += ", except for " + text.Count(p.MoveInGraceDays, "day") + " after a move-in"
	}
	return fmt.Sprintf("Threshold %s, with %s of grace. Lockout flag %s. Exempt flag %s. Blanket delinquency %s. Days are those of %s.",
		v.Money(p.BalanceThreshold), text.Count(p.GraceDays, "day"), lockout, heeded[p.RespectLockExempt],
		map[bool]string{true: "on", false: "off"}[p.BlanketDelinquency], p.Zone)
}
