package location

import (
	"context"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Shared names the settings that several locations can have in common. The timezone is each one's own.
var Shared = []string{
	"balance_threshold", "grace_period_days", "blanket_delinquency", "respect_pms_lockout", "pms_lockout_move_in_grace_days", "respect_pms_lock_exempt",
}

// Comparison sets the locations' policies side by side.
type Comparison struct {
	Usual     PolicyText // of each Shared setting, the value that most have
	Sites     []Compared // a page, with those that differ first
	Total     int
	Differing int
}

// Compared is one location's policy.
type Compared struct {
	domain.Location
	Settings PolicyText
	Differs  bool // from the usual, in any setting
}

// ComparePolicies compares the policies of every location in scope.
func (s *Service) ComparePolicies(ctx context.Context, actor permission.Actor, page domain.Page) (*Comparison, error) {
	locations, err := permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]domain.Location, error) {
		return tx.Locations(actor.Scope, domain.Page{})
	})
	if err != nil {
		return nil, err
	}
	c := &Comparison{Usual: PolicyText{}, Total: len(locations)}
	sites := make([]Compared, len(locations))
	for i, at := range locations {
		sites[i] = Compared{Location: at, Settings: FormatPolicy(at.Policy)}
	}
	for _, name := range Shared {
		votes := map[string]int{}
		for _, site := range sites {
			value := site.Settings[name]
			if votes[value]++; votes[value] > votes[c.Usual[name]] {
				c.Usual[name] = value
			}
		}
	}
	var differing, usual []Compared
	for _, site := range sites {
		if site.Differs = slices.ContainsFunc(Shared, func(name string) bool { return site.Settings[name] != c.Usual[name] }); site.Differs {
			differing = append(differing, site)
		} else {
			usual = append(usual, site)
		}
	}
	c.Differing = len(differing)
	c.Sites = slices.Concat(differing, usual)[min((page.Number-1)*page.Size, c.Total):min(page.Number*page.Size, c.Total)]
	return c, nil
}
