package unit

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxRange is the most units that can be added at once.
const MaxRange = 2000

// NewUnits is one unit named First or, with Last, a numbered range such as B101 to B140.
type NewUnits struct {
	First, Last string
	Zone        string // a ULID; none means the default zone
}

// Add makes vacant, standalone units. If any name is taken it makes none.
func (s *Service) Add(ctx context.Context, actor permission.Actor, locationULID string, in NewUnits) (*domain.Impact, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*domain.Impact, error) {
		location, err := tx.Location(actor.Scope, locationULID)
		if err != nil {
			return nil, err
		}
		names, err := in.names()
		if err != nil {
			return nil, err
		}
		change := apply.Change{Listed: fact.Set(true), OnlyNew: true}
		if zone, err := zoneAt(tx, location, in.Zone); err != nil {
			return nil, err
		} else if zone != 0 {
			change.Zone = fact.Set(zone)
		}

		batch := apply.Batch{Location: location.ID, Author: actor.Author, Summary: "Added " + names[0]}
		if len(names) > 1 {
			batch.Summary += " to " + names[len(names)-1]
		}
		for _, name := range names {
			change.Name = fact.Set(name)
			batch.Changes = append(batch.Changes, change)
		}
		plan, err := apply.ImpactOf(apply.RunWhole(tx, batch))
		if refusal, ok := fault.As(err); ok && refusal.Code == apply.CodeNameTaken {
			return nil, fault.Field("name", "%s", refusal.Message)
		}
		return plan, err
	})
}

// numbered splits a name around its last number.
var numbered = regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`)

func (in NewUnits) names() ([]string, error) {
	if in.First == "" {
		return nil, fault.Field("name", "Give the unit a name, such as B101.")
	}
	if in.Last == "" {
		return []string{in.First}, nil
	}
	first, last := numbered.FindStringSubmatch(in.First), numbered.FindStringSubmatch(in.Last)
	if first == nil || last == nil || last[1]+last[3] != "" && !strings.EqualFold(first[1]+"\n"+first[3], last[1]+"\n"+last[3]) {
		return nil, fault.Field("through", "The two names must differ only in their last number, like B101 and B140.")
	}
	from, _ := strconv.Atoi(first[2])
	to, _ := strconv.Atoi(last[2])
	if to < from {
		return nil, fault.Field("through", "%s comes before %s.", in.Last, in.First)
	}
	if n := to - from + 1; n > MaxRange {
		return nil, fault.Field("through", "That is %s, and the most at once is %s.", text.Count(n, "unit"), text.Number(MaxRange))
	}
	var names []string
	for n := from; n <= to; n++ {
		names = append(names, fmt.Sprintf("%s%0*d%s", first[1], len(first[2]), n, first[3]))
	}
	return names, nil
}
