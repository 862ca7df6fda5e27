package lookback

import (
	"context"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// MaxChanges bounds a timeline, which is read whole so that it can be printed.
const MaxChanges = 1000

// Timeline is everything that bore on a subject's access in a period.
type Timeline struct {
	Opening *Past   // just before the period began
	Events  []Event // oldest first
	// CutAt is when the changes become too many to list, or zero if all are there.
	CutAt time.Time
}

// Lines counts the units as the period began, and then the events.
func (t *Timeline) Lines() int { return len(t.Opening.Decisions) + len(t.Events) }

// Page returns the part of each that is on one page of those lines.
func (t *Timeline) Page(page domain.Page) (opening []Decision, events []Event) {
	from, to := page.Bounds(t.Lines())
	n := len(t.Opening.Decisions)
	return t.Opening.Decisions[min(from, n):min(to, n)], t.Events[max(from-n, 0):max(to-n, 0)]
}

// Event is a change to a unit, to people's keys or to the policy, or else a message to or from the tenant.
type Event struct {
	At      time.Time
	Entry   *domain.HistoryEntry
	Keys    []domain.KeyChange
	Message *domain.ListedMessage

	Policy        domain.PolicyVersion
	PolicyChanges []string // none for the location's first policy
}

// Timeline covers whole days at the facility, both ends included. It may be handed to a tenant, so staff notes must be asked for.
func (s *Service) Timeline(ctx context.Context, subject Subject, first, last civil.Date, withNotes bool) (*Timeline, error) {
	if last.Before(first) {
		return nil, fault.Field("to", "The last day cannot come before the first.")
	}
	zone := subject.Location.Policy.Zone
	from, until := first.Start(zone), last.AddDays(1).Start(zone)
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Timeline, error) {
		if from.After(tx.Now) {
			return nil, fault.Field("from", "That day has not come yet. Choose one in the past.")
		}
		if !last.Before(civil.Of(tx.Now, zone)) {
			until = tx.Now.Add(time.Microsecond)
		}
		policies, err := tx.PolicyHistory(subject.Location.ID)
		if err != nil {
			return nil, err
		}
		t := &Timeline{}
		if t.Opening, err = rebuild(tx, subject, policies, from.Add(-time.Microsecond)); err != nil {
			return nil, err
		}
		entries, err := tx.HistoryBetween(subject.HistoryOwner, from, until, MaxChanges+1)
		if err != nil {
			return nil, err
		}
		if len(entries) > MaxChanges {
			t.CutAt, entries = entries[MaxChanges].At, entries[:MaxChanges]
			until = t.CutAt
		}
		t.Events = policyEvents(policies, from, until)
		for i := range entries {
			if subject.Unit == 0 {
				entries[i] = entries[i].SeenBy(subject.Records)
			}
			if !withNotes {
				entries[i].Note = ""
			}
			t.Events = append(t.Events, Event{At: entries[i].At, Entry: &entries[i]})
		}
		messages, err := messageEvents(tx, subject, from, until)
		if err != nil {
			return nil, err
		}
		keys, err := keyEvents(tx, subject, t.Opening, entries, store.KeyChangeFilter{From: from, Until: until})
		t.Events = slices.Concat(t.Events, keys, messages)
		// Being stable keeps a policy ahead of the decisions that it changed at the same instant, and those ahead of the keys.
		slices.SortStableFunc(t.Events, func(a, b Event) int { return a.At.Compare(b.At) })
		return t, err
	})
}

// messageEvents are only on a tenant's timeline, since a unit's spans other people's tenancies.
func messageEvents(tx *store.Tx, subject Subject, from, until time.Time) (events []Event, err error) {
	if subject.Unit != 0 || len(subject.Records) == 0 {
		return nil, nil
	}
	messages, err := tx.Messages(domain.Everything, store.MessageFilter{Tenants: subject.Records, From: from, Until: until}, domain.Page{})
	for i := range slices.Backward(messages) {
		events = append(events, Event{At: messages[i].At(), Message: &messages[i]})
	}
	return events, err
}

func policyEvents(policies []domain.PolicyVersion, from, until time.Time) (events []Event) {
	for i, version := range policies {
		if version.At.Before(from) || !version.At.Before(until) {
			continue
		}
		event := Event{At: version.At, Policy: version}
		if i > 0 {
			event.PolicyChanges = explain.PolicyDifferences(policies[i-1].Policy, version.Policy)
		}
		events = append(events, event)
	}
	return events
}
