package attention

import (
	"cmp"
	"context"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

const namedInSummary = 5

var headings = map[Kind]string{
	SyncHeld: "The PMS sync is held", SyncStopped: "The PMS sync has stopped", SyncOverdue: "The PMS sync is overdue", SyncAmiss: "The PMS sync is in trouble",
	PaidInAuction: "Paid up, but still in auction", PaidButLocked: "Paid up, but still overlocked", Unmatched: "Rented, but the tenant is not matched",
	PadlockStillOn: "Paid up, but the padlock is still on",
	NoHardware:     "Rented, but with no hardware", NoPaidThrough: "Owing, but with no paid-through date", IdleOverride: "An override that changes nothing",
	OldOverride: "An old override with no end", Duplicate: "Perhaps a duplicate record", NoPhone: "No phone",
}

// Summary words what needs attention at a location, a line for each kind, the most urgent first.
func (s *Service) Summary(ctx context.Context, actor permission.Actor, at domain.Location) (lines []string, err error) {
	list, err := s.List(ctx, actor, at.ULID, Query{})
	if err != nil {
		return nil, err
	}
	for _, group := range list.Groups {
		var names []string
		for _, item := range group.Items[:min(len(group.Items), namedInSummary)] {
			if item.Unit.ID != 0 {
				names = append(names, item.Unit.Name)
			} else if item.Tenant.ID != 0 {
				names = append(names, item.Tenant.Label())
			}
		}
		line := cmp.Or(headings[group.Kind], "Other things to look at")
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
