package location

import (
	"context"
	"strconv"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// PolicyRecord is a location with every policy that it has had, oldest first.
type PolicyRecord struct {
	Location store.Location
	Versions []store.PolicyVersion
}

// Policy returns the policy record of the location with that ULID.
func (s *Service) Policy(ctx context.Context, actor permission.Actor, ulid string) (PolicyRecord, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (r PolicyRecord, err error) {
		if r.Location, err = tx.Location(actor.Scope, ulid); err != nil {
			return r, err
		}
		r.Versions, err = tx.PolicyHistory(r.Location.ID)
		return r, err
	})
}

// PolicyChange is an edit to a policy, as its form sent it.
type PolicyChange struct {
	Settings PolicyText
	Seen     string // the token of the policy's description when the form was drawn, or blank
	Digest   string // of the plan that was previewed; blank if none was
}

// ChangePolicy plans an edit, and saves it only if that plan is the one that was previewed.
func (s *Service) ChangePolicy(ctx context.Context, actor permission.Actor, ulid string, change PolicyChange) (plan *apply.Plan, saved bool, err error) {
	if err := actor.Require(permission.Manage); err != nil {
		return nil, false, err
	}
	transact := s.db.WriteBulk
	if change.Digest == "" {
		transact = s.db.Read
	}
	err = transact(ctx, func(tx *store.Tx) error {
		location, err := tx.HeldLocation(actor.Scope, ulid)
		if err != nil {
			return err
		}
		policy, problems := ParsePolicy(location.Policy, change.Settings)
		if err := problems.Err(); err != nil {
			return err
		}
		changes, err := fault.CheckEdit("The policy", change.Seen, DescribePolicy(location.Policy), DescribePolicy(policy))
		if err != nil {
			return err
		}
		plan, err = apply.Preview(tx, apply.Batch{
			Location: location.ID, Author: actor.Author, Policy: fact.Set(policy),
			Topic: store.TopicPolicy, Summary: "Changed the policy: " + changes.String(),
		})
		if saved = err == nil && plan.Digest() == change.Digest; saved {
			return plan.Commit(tx)
		}
		return err
	})
	return plan, saved && err == nil, err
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
