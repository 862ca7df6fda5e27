package location

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxNamed is how many of the people who lose access a rollout names, and how many of those who gain it.
const MaxNamed = 100

// Rollout gives some settings to several locations.
type Rollout struct {
	Settings  PolicyText // those to change, from among Shared
	Locations []string   // ULIDs
	Every     bool       // every location in scope, in place of those
	Digest    string     // of the effect that was previewed; blank if none was
}

// Effect is what a rollout does today.
type Effect struct {
	Sites           []SiteEffect // those whose policy changes
	Unchanged       int          // locations that have those settings already
	Losing, Gaining People
	Digest          string

	Saved  bool
	Missed []string // locations that changed while the rest were being saved, and were left as they were
}

// SiteEffect is one location's part in an Effect.
type SiteEffect struct {
	Location        domain.Location // as it was
	Changes         text.Changes
	Losing, Gaining int // tenants

	digest string
}

// People counts tenants whose keys change, and names the first of them.
type People struct {
	Count int
	Named []Affected
}

// Affected is one tenant, and the doors that they lose or gain.
type Affected struct {
	Name, Location string
	Doors          []string
}

// RollOut previews a rollout, and saves it only if its effect is the one that was previewed.
// Each location is a write of its own, so that nobody waits for all of them.
func (s *Service) RollOut(ctx context.Context, actor permission.Actor, r Rollout) (*Effect, error) {
	locations, err := permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) ([]domain.Location, error) { return r.check(tx, actor.Scope) })
	if err != nil {
		return nil, err
	}
	effect, sum := &Effect{}, sha256.New()
	for _, at := range locations {
		err := s.db.Read(ctx, func(tx *store.Tx) error {
			site, plan, err := r.plan(tx, actor, at.ULID)
			if err != nil || plan == nil {
				return err
			}
			site.Losing, site.Gaining = effect.Losing.add(at.Name, plan.KeysLost()), effect.Gaining.add(at.Name, plan.KeysGained())
			effect.Sites = append(effect.Sites, site)
			fmt.Fprintln(sum, at.ULID, site.digest)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	effect.Unchanged, effect.Digest = len(locations)-len(effect.Sites), hex.EncodeToString(sum.Sum(nil)[:12])
	if effect.Saved = effect.Digest == r.Digest; effect.Saved {
		err = s.saveRollout(ctx, actor, r, effect)
	}
	return effect, err
}

func (s *Service) saveRollout(ctx context.Context, actor permission.Actor, r Rollout, effect *Effect) error {
	for i, previewed := range effect.Sites {
		err := s.db.WriteBulk(ctx, func(tx *store.Tx) error {
			site, plan, err := r.plan(tx, actor, previewed.Location.ULID)
			if err != nil || plan == nil {
				return err
			}
			if site.digest != previewed.digest {
				effect.Missed = append(effect.Missed, site.Location.Name)
				return nil
			}
			return plan.Commit(tx)
		})
		if err != nil {
			return fmt.Errorf("save the policy of %s, after %d of %d locations: %w", previewed.Location.Name, i, len(effect.Sites), err)
		}
	}
	return nil
}

// check returns the chosen locations, by name, or the problems with what was typed.
func (r Rollout) check(tx *store.Tx, scope domain.Scope) ([]domain.Location, error) {
	locations, err := tx.Locations(scope, domain.Page{})
	if err != nil {
		return nil, err
	}
	if !r.Every {
		chosen := slices.Compact(slices.Sorted(slices.Values(r.Locations)))
		locations = slices.DeleteFunc(locations, func(l domain.Location) bool { return !slices.Contains(chosen, l.ULID) })
		if len(locations) < len(chosen) {
			return nil, fault.Missing("location")
		}
	}
	_, problems := ParsePolicy(access.DefaultPolicy(), r.Settings)
	if len(r.Settings) == 0 {
		problems.Add("settings", "Fill in at least one setting.")
	}
	if len(locations) == 0 {
		problems.Add("site", "Choose at least one location.")
	} else if threshold, given := r.Settings["balance_threshold"]; given {
		currency := locations[0].Currency()
		problems.Check("balance_threshold", currency.CheckSign(threshold))
		if i := slices.IndexFunc(locations, func(l domain.Location) bool { return l.Currency() != currency }); i >= 0 {
			problems.Add("balance_threshold", "%s uses %s and %s uses %s. Leave this blank, or set it for one currency at a time.",
				locations[0].Name, currency.Code, locations[i].Name, locations[i].Currency().Code)
		}
	}
	return locations, problems.Err()
}

// plan returns no plan for a location that has the settings already.
func (r Rollout) plan(tx *store.Tx, actor permission.Actor, ulid string) (site SiteEffect, plan *apply.Plan, err error) {
	if site.Location, err = tx.LocationForUpdate(actor.Scope, ulid); err != nil {
		return site, nil, err
	}
	policy, problems := ParsePolicy(site.Location.Policy, r.Settings)
	if site.Changes = explain.PolicyDifferences(site.Location.Policy, policy); len(site.Changes) == 0 {
		return site, nil, problems.Err()
	}
	if plan, err = apply.Preview(tx, policyBatch(actor, site.Location.ID, policy, site.Changes)); err == nil {
		site.digest = plan.Digest() + site.Changes.String()
	}
	return site, plan, err
}

// add takes in one location's key changes, and returns how many tenants they concern.
func (p *People) add(location string, keys []domain.KeyChange) int {
	rows := map[domain.TenantID]int{}
	for _, key := range keys {
		row, known := rows[key.TenantID]
		if !known {
			row, rows[key.TenantID] = p.Count, p.Count
			if p.Count++; row < MaxNamed {
				p.Named = append(p.Named, Affected{Name: key.Holder, Location: location})
			}
		}
		if row < MaxNamed {
			p.Named[row].Doors = append(p.Named[row].Doors, key.DoorName)
		}
	}
	return len(rows)
}
