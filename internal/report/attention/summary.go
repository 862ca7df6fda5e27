package attention

import (
	"context"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

const namedInSummary = 5

// Summary words what needs attention at a location, a line for each kind, the most urgent first.
func (s *Service) Summary(ctx context.Context, actor permission.Actor, at domain.Location) (lines []string, err error) {
	list, err := s.List(ctx, actor, at.ULID, Query{})
	if err != nil {
		return nil, err
	}
	for _, group := range list.Groups {
		if group.Kind == NoRent {
			continue // it may be how the site is run, and need not be said each morning
		}
		var names []string
		for _, item := range group.Items[:min(len(group.Items), namedInSummary)] {
			if item.Unit.ID != 0 {
				names = append(names, item.Unit.Name)
			} else if item.Tenant.ID != 0 {
				names = append(names, item.Tenant.Label())
			}
		}
		line := group.Kind.Title()
		if len(names) > 0 && group.Count > len(names) {
			names = append(names, text.Count(group.Count-len(names), "other"))
		}
		if len(names) > 0 {
			line += ": " + text.List(names)
		}
		lines = append(lines, line)
	}
	return lines, nil
}
