package facility

import (
	"context"
	"fmt"
	"strings"

	"hasp/internal/access"
	"hasp/internal/apply"
	"hasp/internal/auth"
	"hasp/internal/fact"
	"hasp/internal/fault"
	"hasp/internal/store"
)

// PolicyRecord is a location with every policy that it has had, oldest first.
type PolicyRecord struct {
	Location store.Location
	Versions []store.PolicyVersion
}

// Policy returns the policy record of the location with that ULID.
func (s *Service) Policy(ctx context.Context, actor auth.Actor, ulid string) (PolicyRecord, error) {
	if err := actor.Require(auth.Read); err != nil {
		return PolicyRecord{}, err
	}
	return store.Reading(ctx, s.db, func(tx *store.Tx) (PolicyRecord, error) { return policyRecord(tx, actor, ulid) })
}

func policyRecord(tx *store.Tx, actor auth.Actor, ulid string) (r PolicyRecord, err error) {
	if r.Location, err = tx.HeldLocation(actor.Scope, ulid); err != nil {
		return r, err
	}
	r.Versions, err = tx.PolicyHistory(r.Location.ID)
	return r, err
}

// PolicyChange is an edit to a policy, as its form sent it.
type PolicyChange struct {
	Settings PolicyText
	Versions int    // how many there were when the form was drawn; 0 skips the check
	Digest   string // of the plan that was previewed; blank if none was
}

// ChangePolicy plans an edit, and saves it only if that plan is the one that was previewed.
func (s *Service) ChangePolicy(ctx context.Context, actor auth.Actor, ulid string, change PolicyChange) (plan *apply.Plan, saved bool, err error) {
	if err := actor.Require(auth.Manage); err != nil {
		return nil, false, err
	}
	transact := s.db.WriteBulk
	if change.Digest == "" {
		transact = s.db.Read
	}
	err = transact(ctx, func(tx *store.Tx) error {
		record, err := policyRecord(tx, actor, ulid)
		if err != nil {
			return err
		}
		current := record.Versions[len(record.Versions)-1]
		policy, problems := ParsePolicy(current.Policy, change.Settings)
		if err := problems.Err(); err != nil {
			return err
		}
		if seen := change.Versions; seen > 0 && seen < len(record.Versions) && !policy.Equal(current.Policy) {
			return fault.New(fault.Conflict, "%s changed the policy while this page was open (%s), so nothing was saved. Check, and send it again if it is still right.",
				current.AuthorName, strings.Join(PolicyDifferences(record.Versions[seen-1].Policy, current.Policy), "; "))
		}
		plan, err = apply.Preview(tx, apply.Batch{
			Location: record.Location.ID, Author: actor.Author, Policy: fact.Set(policy), Topic: store.TopicPolicy,
			Summary: "Changed the policy: " + strings.Join(PolicyDifferences(current.Policy, policy), "; "),
		})
		if saved = err == nil && plan.Digest() == change.Digest; saved {
			return plan.Commit(tx)
		}
		return err
	})
	return plan, saved && err == nil, err
}

// PolicyDifferences words each setting that differs between two policies.
func PolicyDifferences(before, after access.Policy) []string {
	var found []string
	compare := func(setting, from, to string) {
		if from != to {
			found = append(found, fmt.Sprintf("%s %s → %s", setting, from, to))
		}
	}
	onOff := map[bool]string{true: "on", false: "off"}
	compare("threshold", before.BalanceThreshold.String(), after.BalanceThreshold.String())
	compare("grace days", fmt.Sprint(before.GraceDays), fmt.Sprint(after.GraceDays))
	compare("lockout flag", onOff[before.RespectLockout], onOff[after.RespectLockout])
	compare("move-in forgiveness days", fmt.Sprint(before.MoveInGraceDays), fmt.Sprint(after.MoveInGraceDays))
	compare("exempt flag", onOff[before.RespectLockExempt], onOff[after.RespectLockExempt])
	compare("blanket delinquency", onOff[before.BlanketDelinquency], onOff[after.BlanketDelinquency])
	compare("timezone", before.Zone.String(), after.Zone.String())
	return found
}
