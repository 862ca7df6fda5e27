package explain

import (
	"fmt"
	"strconv"

	"hasp/internal/base/text"
	"hasp/internal/domain/access"
)

// Policy states all of a policy's settings in a few sentences, for a record that must stand by itself.
func (f Formatter) Policy(p access.Policy) string {
	heeded := map[bool]string{true: "respected", false: "ignored"}
	lockout := heeded[p.RespectLockout]
	if p.RespectLockout && p.MoveInGraceDays > 0 {
		lockout += ", except for " + text.Count(p.MoveInGraceDays, "day") + " after a move-in"
	}
	return fmt.Sprintf("Threshold %s, with %s of grace. Lockout flag %s. Exempt flag %s. Blanket delinquency %s. Days are those of %s.",
		f.Money(p.BalanceThreshold), text.Count(p.GraceDays, "day"), lockout, heeded[p.RespectLockExempt],
		map[bool]string{true: "on", false: "off"}[p.BlanketDelinquency], p.Zone)
}

// DescribePolicy words each of a policy's settings.
func DescribePolicy(p access.Policy) text.Description {
	onOff := map[bool]string{true: "on", false: "off"}
	return text.Description{
		{What: "threshold", Is: p.BalanceThreshold.String()},
		{What: "grace days", Is: strconv.Itoa(p.GraceDays)},
		{What: "lockout flag", Is: onOff[p.RespectLockout]},
		{What: "move-in forgiveness days", Is: strconv.Itoa(p.MoveInGraceDays)},
		{What: "exempt flag", Is: onOff[p.RespectLockExempt]},
		{What: "blanket delinquency", Is: onOff[p.BlanketDelinquency]},
		{What: "timezone", Is: p.Zone.String()},
	}
}

// PolicyDifferences words each setting that differs between two policies.
func PolicyDifferences(before, after access.Policy) text.Changes {
	return DescribePolicy(after).Since(DescribePolicy(before))
}
