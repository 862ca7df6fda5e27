package pmssync

import (
	"context"
	"fmt"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// PairsField is the field that a problem with a partner's pairs is about.
const PairsField = "pairs"

// PartnerPairs returns a location's pairs as PairWithPartner reads them.
func (s *Service) PartnerPairs(ctx context.Context, actor permission.Actor, locationULID string) (string, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (string, error) {
		location, err := locate(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return "", err
		}
		pairs, err := tx.PartnerPairs(location.ID)
		var lines strings.Builder
		for _, pair := range pairs {
			fmt.Fprintf(&lines, "%s = %s\n", pair.UnitName, pair.TheirName)
		}
		return lines.String(), err
	})
}

// PairWithPartner says which units a partner's first push adopts under other names, and returns how many.
// Each line has a unit's name, a tab or an equals sign, and the partner's name or id for it.
func (s *Service) PairWithPartner(ctx context.Context, actor permission.Actor, locationULID, lines string) (int, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (int, error) {
		location, err := locate(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return 0, err
		}
		units, err := tx.LiveUnitsAt(location.ID)
		if err != nil {
			return 0, err
		}
		pairs, err := readPartnerPairs(lines, units)
		if err == nil {
			err = tx.SetPartnerPairs(location.ID, pairs)
		}
		if err != nil {
			return 0, err
		}
		return len(pairs), tx.InsertActivity(&domain.Activity{
			CompanyID: location.CompanyID, LocationID: location.ID, Author: actor.Author,
			Topic: domain.TopicSource, Summary: "Paired " + text.Count(len(pairs), "unit") + " with a partner's names",
		})
	})
}

func readPartnerPairs(lines string, units []domain.Unit) (pairs []store.PartnerPair, err error) {
	free, taken := map[string]domain.UnitID{}, map[string]bool{}
	for _, unit := range units {
		if unit.Source.Type == domain.Standalone {
			free[text.Key(unit.Name)] = unit.ID
		}
	}
	for i, line := range strings.Split(lines, "\n") {
		ours, theirs, tabbed := strings.Cut(strings.TrimSpace(line), "\t")
		if !tabbed {
			ours, theirs, _ = strings.Cut(line, "=")
		}
		ours = text.Tidy(ours)
		theirs, err := text.Line(theirs, text.MaxLength)
		switch {
		case err != nil:
			return nil, fault.Field(PairsField, "Line %d: %s.", i+1, err)
		case ours+theirs == "":
			continue
		case ours == "" || theirs == "":
			return nil, fault.Field(PairsField, "Line %d needs two names, such as A1 = 0001.", i+1)
		case free[text.Key(ours)] == 0:
			return nil, fault.Field(PairsField, "Line %d: %.40q is not a unit kept by hand here, or is listed twice.", i+1, ours)
		case taken[text.Key(theirs)]:
			return nil, fault.Field(PairsField, "Line %d: %s is already paired with another unit.", i+1, theirs)
		}
		pairs, taken[text.Key(theirs)] = append(pairs, store.PartnerPair{UnitID: free[text.Key(ours)], TheirName: theirs}), true
		delete(free, text.Key(ours))
	}
	return pairs, nil
}
