package attention

import (
	"cmp"
	"context"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

const namedInSummary = 5

var headings = map[Kind]string{
	SyncHeld: "The PMS sync is held", SyncStopped: "The PMS sync has stopped", SyncOverdue: "The PMS sync is overdue", SyncAmiss: "The PMS sync is in trouble",
	PaidInAuction: "Paid up, but still in auction", PaidButLocked: "Paid up, but still overlocked", Unmatched: "Rented, but the tenant is not matched",
	NoHardware: "Rented, but with no hardware", NoPaidThrough: "Owing, but with no paid-through date", IdleOverride: "An override that changes nothing",
	OldOverride: "An old override with no end", Duplicate: "Perhaps a duplicate record", NoPhone: "No phone",
}

// Summary words what needs attention at a location, a line for each kind, the most urgent first.
func (s *Service) Summary(ctx context.Context, actor permission.Actor, at domain.Location) (lines []string, err error) {
	list, err := s.At(ctx, actor, at)
	subjects := map[string][]string{}
	for _, item := range list.Open {
		heading := cmp.Or(headings[item.Kind], "Other things to look at")
		if _, begun := subjects[heading]; !begun {
			lines, subjects[heading] = append(lines, heading), nil
		}
		if item.Unit.ID != 0 {
			subjects[heading] = append(subjects[heading], item.Unit.Name)
		} else if item.Tenant.ID != 0 {
			subjects[heading] = append(subjects[heading], item.Tenant.Label())
		}
	}
	for i, heading := range lines {
		names := subjects[heading]
		if len(names) > namedInSummary {
			lines[i] += ": " + strings.Join(names[:namedInSummary], ", ") + " and " + text.Count(len(names)-namedInSummary, "other")
		} else if len(names) > 0 {
			lines[i] += ": " + text.List(names)
		}
	}
	return lines, err
}
