package location

import (
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// PolicyRecord is a location with every policy that it has had, oldest first.
type PolicyRecord struct {
	Location domain.Location
	Versions []domain.PolicyVersion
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
func (s *Service) ChangePolicy(ctx context.Context, actor permission.Actor, ulid string, change PolicyChange) (impact *domain.Impact, saved bool, err error) {
	if err := actor.Require(permission.Manage); err != nil {
		return nil, false, err
	}
	transact := s.db.WriteBulk
	if change.Digest == "" {
		transact = s.db.Read
	}
	err = transact(ctx, func(tx *store.Tx) error {
		location, err := tx.LocationForUpdate(actor.Scope, ulid)
		if err != nil {
			return err
		}
		policy, problems := ParsePolicy(location.Policy, change.Settings)
		problems.Check("balance_threshold", location.Currency().CheckSign(change.Settings["balance_threshold"]))
		if err := problems.Err(); err != nil {
			return err
		}
		changes, err := fault.CheckEdit("The policy", change.Seen, explain.DescribePolicy(location.Policy), explain.DescribePolicy(policy))
		if err != nil {
			return err
		}
		plan, err := apply.Preview(tx, policyBatch(actor, location.ID, policy, changes))
		if impact, err = apply.ImpactOf(plan, err); err == nil && plan.Digest() == change.Digest {
			saved = true
			return plan.Commit(tx)
		}
		return err
	})
	return impact, saved && err == nil, err
}

func policyBatch(actor permission.Actor, at domain.LocationID, policy access.Policy, changes text.Changes) apply.Batch {
	return apply.Batch{Location: at, Author: actor.Author, Policy: fact.Set(policy), Topic: domain.TopicPolicy, Summary: "Changed the policy: " + changes.String()}
}
