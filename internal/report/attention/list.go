package attention

import (
	"cmp"
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// Query asks for the first few items of every kind, or for a page of one kind.
type Query struct {
	Snoozed bool
	Kind    Kind
	Page    domain.Page // of Kind
	Most    int         // without a Kind, how many items to list in all; zero for Sampled of each
	// Since keeps an item in its place though it has been snoozed or brought back since, so that no other slides under a finger.
	Since time.Time
}

// List is what needs attention, the most urgent kind first.
type List struct {
	Query
	OpenCount, SnoozedCount int
	Groups                  []Group
	Busiest                 []Load // the locations with the most open items
}

// Group is the items of one kind.
type Group struct {
	Kind      Kind
	Count     int // at every location asked about
	Locations int
	Rows      int    // Count, and those that keep their place
	Items     []Item // those that were asked for
}

// Load is how much is open at one location.
type Load struct {
	Location *domain.Location
	Open     int
	Worst    Kind // blank if nothing is
	Urgency  int  // of Worst: more is worse, and zero is nothing
}

// Survey is the counts at some locations, at one moment.
type Survey struct {
	tallies []*tally
	now     time.Time
}

// Loads returns each location's load, in the order that they were surveyed.
func (s *Survey) Loads() []Load {
	loads := make([]Load, len(s.tallies))
	for i, t := range s.tallies {
		load := &loads[i]
		load.Location = t.at
		for j := range t.shares {
			share := &t.shares[j]
			n := share.count(view{now: s.now})
			if urgency := len(byUrgency) - share.rank; n > 0 && urgency > load.Urgency {
				load.Worst, load.Urgency = share.kind, urgency
			}
			load.Open += n
		}
	}
	return loads
}

const maxBusiest = 50

// List answers a query.
func (s *Survey) List(tx *store.Tx, q Query) (*List, error) {
	list := &List{Query: q, Busiest: slices.DeleteFunc(s.Loads(), func(l Load) bool { return l.Open == 0 })}
	slices.SortStableFunc(list.Busiest, func(a, b Load) int { return cmp.Compare(b.Open, a.Open) })
	list.Busiest = list.Busiest[:min(len(list.Busiest), maxBusiest)]
	s.count(list)

	room := q.Most
	for i := range list.Groups {
		group, page := &list.Groups[i], domain.Page{Number: 1, Size: Sampled}
		switch {
		case q.Kind == group.Kind:
			page = q.Page
		case q.Kind != "":
			continue
		case q.Most > 0:
			page.Size = min(Sampled, room)
		}
		if err := s.fill(tx, group, view{q.Snoozed, s.now, q.Since}, page); err != nil {
			return nil, err
		}
		room -= len(group.Items)
	}
	return list, nil
}

func (s *Survey) count(list *List) {
	groups := make([]Group, len(byUrgency))
	for _, t := range s.tallies {
		for i := range t.shares {
			share := &t.shares[i]
			open := share.count(view{now: s.now})
			list.OpenCount, list.SnoozedCount = list.OpenCount+open, list.SnoozedCount+share.total-open
			group := &groups[share.rank]
			group.Kind = share.kind
			group.Rows += share.count(view{list.Snoozed, s.now, list.Since})
			if n := share.count(view{snoozed: list.Snoozed, now: s.now}); n > 0 {
				group.Count, group.Locations = group.Count+n, group.Locations+1
			}
		}
	}
	list.Groups = slices.DeleteFunc(groups, func(g Group) bool { return g.Rows == 0 })
}

// fill lists a page of a group, and passes over the locations before it by their counts alone.
func (s *Survey) fill(tx *store.Tx, group *Group, v view, page domain.Page) error {
	skip := (page.Number - 1) * page.Size
	for _, t := range s.tallies {
		room := min(page.Size, group.Rows) - len(group.Items)
		if room <= 0 {
			break
		}
		i := slices.IndexFunc(t.shares, func(s share) bool { return s.kind == group.Kind })
		if i < 0 {
			continue
		}
		n := t.shares[i].count(v)
		if skip >= n {
			skip -= n
			continue
		}
		end, shown := min(n, skip+room), v.pick(t.shares[i].first)
		if len(shown) < end {
			all, err := t.all(tx, &t.shares[i])
			if err != nil {
				return err
			}
			shown = v.pick(all)
		}
		group.Items, skip = append(group.Items, shown[min(skip, len(shown)):min(end, len(shown))]...), 0
	}
	return nil
}
