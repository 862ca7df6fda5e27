package pmssync

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// How long records are kept, and how often the server should call Schedule and Prune.
const (
	KeepRuns = 30 * 24 * time.Hour // and webhooks

	ScheduleEvery = time.Second
	PruneEvery    = 10 * time.Minute
)

const (
	nightlyWindow = 45 * time.Minute // leaves the last sweep a quarter of an hour before midnight
	maxDue        = 500
	scheduled     = "Schedule"
)

var afterFailure = outbound.Backoff{First: 2 * time.Minute, Most: time.Hour}

// timetable says when one location is read.
type timetable struct {
	pms.Schedule
	polls  []pms.Poll
	zone   *time.Location
	spread float64 // how far through the interval its sweeps fall
}

func (s *Service) timetable(l *link) timetable {
	// Multiples of the golden ratio stay evenly spread however many there are.
	_, spread := math.Modf(float64(l.LocationID) * math.Phi)
	return timetable{s.ScheduleOf(l.connector), l.connector.Polls, l.location.Policy.Zone, spread}
}

// ScheduleOf returns how often this server sweeps a PMS.
func (s *Service) ScheduleOf(connector *pms.Connector) pms.Schedule {
	schedule := connector.Schedule
	if !schedule.Nightly {
		schedule.Every = cmp.Or(s.config.Interval, schedule.Every)
	}
	return schedule
}

func fraction(d time.Duration, part float64) time.Duration {
	return time.Duration(float64(d) * part).Truncate(time.Millisecond)
}

// slotAfter returns the first time after now that is that far on from one of the location's sweeps.
func (t timetable) slotAfter(now time.Time, phase float64) time.Time {
	offset := fraction(t.Every, t.spread+phase)
	return now.Add(-offset).Truncate(t.Every).Add(offset + t.Every)
}

func (t timetable) sweepAfter(now time.Time) time.Time {
	if !t.Nightly {
		return t.slotAfter(now, 0)
	}
	for day := civil.Of(now, t.zone).AddDays(1); ; day = day.AddDays(1) {
		if at := day.Start(t.zone).Add(fraction(nightlyWindow, t.spread) - time.Hour); at.After(now) {
			return at
		}
	}
}

// latestPoll returns the poll whose time came most recently, which is the one that next comes last.
func (t timetable) latestPoll(now time.Time) (key string) {
	var last time.Time
	for _, poll := range t.polls {
		if at := t.slotAfter(now, poll.Phase); at.After(last) {
			key, last = poll.Key, at
		}
	}
	return key
}

// overdueAfter allows one missed sweep, or for a nightly one two hours of trying again.
func (t timetable) overdueAfter(swept time.Time) time.Time {
	if t.Nightly {
		return swept.Add(t.Every + 2*time.Hour)
	}
	return swept.Add(2*t.Every + 5*time.Minute)
}

// plan sets when the connection is next read. A PMS whose sweeps are failing is spared its polls.
func (t timetable) plan(c *domain.Connection, now time.Time) {
	if c.State != domain.ConnectionActive {
		c.DueAt = time.Time{}
		return
	}
	c.DueAt = c.SweepDueAt
	for _, poll := range t.polls {
		if at := t.slotAfter(now, poll.Phase); c.Failures == 0 && at.Before(c.DueAt) {
			c.DueAt = at
		}
	}
}

// retryAt returns when to sweep after a failure: after a growing pause if that
// comes before the next sweep, but never sooner than the vendor asked.
func (t timetable) retryAt(now time.Time, failures int, asked time.Duration) time.Time {
	pause := min(afterFailure.After(failures, nil), t.sweepAfter(now).Sub(now))
	return now.Add(max(pause, min(asked, 24*time.Hour)))
}

// save stores a connection with its next due time.
func (s *Service) save(tx *store.Tx, l *link) error {
	s.timetable(l).plan(&l.Connection, tx.Now)
	return tx.UpdateConnection(&l.Connection)
}

// Schedule queues the sweeps and polls that have fallen due. Any number of servers may call it at once.
func (s *Service) Schedule(ctx context.Context) error {
	due, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]domain.LocationID, error) { return tx.DueConnections(maxDue) })
	for _, location := range due {
		err = errors.Join(err, unlessMissing(s.db.Write(ctx, func(tx *store.Tx) error { return s.queueDue(tx, location) })))
	}
	return err
}

func (s *Service) queueDue(tx *store.Tx, location domain.LocationID) error {
	l, err := s.linkAt(tx, location)
	switch {
	case err != nil, l.DueAt.After(tx.Now):
		return err
	case l.DueAt.IsZero(): // it was only due to have its times put right
		return s.save(tx, l)
	}
	t := s.timetable(l)
	run := domain.SyncRun{Mechanism: domain.MechanismPoll, Subject: t.latestPoll(tx.Now), Trigger: scheduled}
	if !l.SweepDueAt.After(tx.Now) {
		run.Mechanism, run.Subject = domain.MechanismSweep, ""
		l.SweepDueAt = t.sweepAfter(tx.Now)
	}
	if _, err := request(tx, l, run); err != nil {
		return err
	}
	return s.save(tx, l)
}

// Prune deletes the records that are past keeping, a few at a time.
func (s *Service) Prune(ctx context.Context) (err error) {
	for deleted := int64(1); deleted > 0 && err == nil; {
		err = s.db.WriteBulk(ctx, func(tx *store.Tx) (err error) {
			deleted, err = tx.PruneSyncRecords(tx.Now.Add(-domain.KeepCalls), tx.Now.Add(-KeepRuns))
			return err
		})
	}
	return err
}
