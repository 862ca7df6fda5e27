// Package demo fills an empty install with invented facilities. Everything goes through
// the apply line, starting three months ago, so the history is real and is dated from today.
package demo

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"hasp/internal/app"
	"hasp/internal/base/civil"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Company is the name of the demo's company.
const Company = "Sample Storage Co."

// historyDays is how long ago the first facilities opened.
const historyDays = 95

// Size is how much to invent. Its zero fields mean a few facilities of ordinary sizes.
type Size struct{ Locations, Units int }

// Clock is the clock of an install that is to be seeded. It runs in the past only while Seed does.
type Clock struct {
	Real store.Clock
	past atomic.Pointer[time.Time]
}

// Now returns the time.
func (c *Clock) Now() time.Time {
	if past := c.past.Load(); past != nil {
		return *past
	}
	return c.Real()
}

// Seed fills an empty install, which must have been opened with this clock.
func Seed(ctx context.Context, a *app.App, clock *Clock, size Size, password string) error {
	defer clock.past.Store(nil)
	now := clock.Real()
	timeOf := func(daysAgo int) time.Time {
		// Earlier in the day than now, by an hour that varies as a counter's would.
		return now.AddDate(0, 0, -daysAgo).Add(-time.Duration(20+daysAgo*97%240) * time.Minute)
	}

	clock.past.Store(new(timeOf(historyDays)))
	company, err := a.Locations.AddCompany(ctx, Company)
	if err != nil {
		return err
	}
	operator := permission.CommandLine(company.ID)
	manager, err := addTeam(ctx, a, operator, password)
	if err != nil {
		return err
	}

	// Only the first few facilities live through the months, so that a large demo is quick to make.
	blueprints := size.blueprints()
	var storied []*site
	for _, b := range blueprints[:min(len(blueprints), len(featured))] {
		s := newSite(a, b, manager, now)
		if err := s.open(ctx, operator, historyDays); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		storied = append(storied, s)
	}
	for daysAgo := historyDays - 1; daysAgo >= 0; daysAgo-- {
		if err := passTime(ctx, a, clock, storied, timeOf(daysAgo)); err != nil {
			return err
		}
		if daysAgo == noticeDays {
			if err := storied[0].turnNoticesOn(ctx, operator); err != nil {
				return err
			}
		}
		for _, s := range storied {
			if err := s.live(ctx, daysAgo); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	for _, s := range storied {
		if err := s.transfer(ctx, operator); err != nil {
			return err
		}
	}
	if err := passTime(ctx, a, clock, storied, now); err != nil {
		return err
	}
	for _, b := range blueprints[len(storied):] {
		if err := newSite(a, b, manager, now).open(ctx, operator, 0); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}

// passTime moves the clock on, and stops at each site's midnight as a running server would.
func passTime(ctx context.Context, a *app.App, clock *Clock, sites []*site, until time.Time) error {
	for clock.Now().Before(until) {
		next := until
		for _, s := range sites {
			zone := s.location.Policy.Zone
			if midnight := civil.Of(clock.Now(), zone).AddDays(1).Start(zone); midnight.Before(next) {
				next = midnight
			}
		}
		clock.past.Store(&next)
		if err := a.CatchUp(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Reopen gives an earlier demo's accounts a new password. It refuses a demo to which a real company has been added.
func Reopen(ctx context.Context, a *app.App, password string) error {
	companies, err := store.Reading(ctx, a.DB, (*store.Tx).Companies)
	if err != nil {
		return err
	}
	if len(companies) != 1 {
		return errors.New("this folder holds more than the demo's company, so the demo will not touch it")
	}
	for _, s := range SignIns {
		if err := a.Accounts.ResetPassword(ctx, s.Email, password); err != nil {
			return err
		}
	}
	return nil
}
