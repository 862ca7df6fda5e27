package pmssync_test

import (
	"maps"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func (s site) addByHand(names ...string) {
	batch := apply.Batch{Location: s.Place.ID, Author: s.Admin.Author}
	for _, name := range names {
		batch.Changes = append(batch.Changes, apply.Change{Name: fact.Set(name), Listed: fact.Set(true)})
	}
	s.Must(s.DB.Write(s.T.Context(), func(tx *store.Tx) error {
		_, err := apply.RunWhole(tx, batch)
		return err
	}))
	s.Clock.Advance(time.Second)
}

func TestBadCredentialsAreNotStored(t *testing.T) {
	s := newSite(t, 1)
	_, settings := pmssynctest.Serve(t, s.PMS, sitelink)
	settings["password"] = "wrong"
	_, err := s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, sitelink, settings)
	refused(t, err, fault.Invalid)
	equal(t, "connector", s.health().Connector, nil)
}

func TestAFirstSweepChangesNothingUntilItIsApproved(t *testing.T) {
	s := newSite(t, 3)
	s.addByHand("a1", "Old 2", "Shed")
	ctx, old, shed := t.Context(), s.Unit("Old 2"), s.Unit("Shed")
	s.Begin(sitelink)
	equal(t, "units", s.unitCount(), 3)
	equal(t, "source", s.health().Location.PullSource, "")
	equal(t, "next due", s.health().Connection.DueAt, time.Time{})

	review, err := s.Sync.Review(ctx, s.Admin, s.Place.ULID, pmssync.Choices{})
	s.Must(err)
	equal(t, "units to pair", len(review.Unlisted), 2)
	equal(t, "names to pair them with", len(review.NewNames), 2)
	for _, pairs := range []pmssync.Pairs{{old.ULID: "A1"}, {old.ULID: "A2", shed.ULID: "A2"}} {
		_, err = s.Sync.Approve(ctx, s.Admin, s.Place.ULID, pmssync.Choices{Pairs: pairs}, review.Digest())
		refused(t, err, fault.Invalid)
	}
	pairs := pmssync.Pairs{old.ULID: " a2 "}
	_, err = s.Sync.Approve(ctx, s.Admin, s.Place.ULID, pmssync.Choices{Pairs: pairs}, review.Digest())
	refused(t, err, fault.Conflict)

	review, err = s.Sync.Review(ctx, s.Admin, s.Place.ULID, pmssync.Choices{Pairs: pairs})
	s.Must(err)
	_, err = s.Sync.Approve(ctx, s.Admin, s.Place.ULID, pmssync.Choices{Pairs: pairs}, review.Digest())
	s.Must(err)
	equal(t, "the paired unit", s.Unit("A2").ULID, old.ULID)
	equal(t, "units", s.unitCount(), 4)
	equal(t, "the shed", s.Unit("Shed").Version, shed.Version)
	_, err = s.Sync.Connect(ctx, s.Admin, s.Place.ULID, cubby, nil)
	refused(t, err, fault.Conflict)
}

func TestSavedSecretsAreKeptButNeverSentToANewAddress(t *testing.T) {
	s := connected(t, sitelink, 1)
	setup, err := s.Sync.SetupOf(t.Context(), s.Admin, s.Place.ULID)
	s.Must(err)
	equal(t, "the password shown", setup.Settings["password"], "")
	equal(t, "with blank secrets", s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, sitelink, setup.Settings)).Status, domain.RunSucceeded)

	_, elsewhere := pmssynctest.Serve(t, s.PMS, sitelink)
	for _, key := range []string{outbound.BaseURL, "reporting_url"} {
		moved := maps.Clone(setup.Settings)
		moved[key] = elsewhere[outbound.BaseURL]
		_, err = s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, sitelink, moved)
		if refusal, _ := fault.As(err); refusal == nil || refusal.Fields.For("password") == "" {
			t.Errorf("a new %s gave %v, want the password asked for again", key, err)
		}
	}
}

func TestNewSettingsEndAHoldThatTheOldOnesRead(t *testing.T) {
	s := connected(t, cubby, 1)
	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	held := s.Sweep()
	s.Must(s.Sync.Pause(t.Context(), s.Admin, s.Place.ULID)) // so that no sweep replaces it
	_, err := s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, cubby, s.Settings)
	equal(t, "status", s.Finish(held, err).Status, domain.RunReplaced)
	equal(t, "held", s.health().Held, false)
	s.wantOutcome("A1", access.Active)
}

func TestADateThatNewSettingsCannotReadIsCleared(t *testing.T) {
	s := connected(t, pmssynctest.Feed, 1)
	save := func() { s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, pmssynctest.Feed, s.Settings)) }
	save()
	equal(t, "the date, while it is read", s.Unit("A1").PaidThrough, s.today().AddDays(20))

	delete(s.Settings, "paid_through_field")
	save()
	s.Clock.Advance(60 * day)
	s.edit(1, 1, func(u *fake.Unit) { u.Balance, u.PaidThrough = money.MustParse("5"), s.today().AddDays(20) })
	s.Sweep()
	s.wantOutcome("A1", access.Active)
}

func TestAReadInFlightIsThrownAway(t *testing.T) {
	for name, interrupt := range map[string]func(site) error{
		"paused": func(s site) error { return s.Sync.Pause(s.T.Context(), s.Admin, s.Place.ULID) },
		"disconnected": func(s site) error {
			_, err := s.Sync.Disconnect(s.T.Context(), s.Admin, s.Place.ULID, domain.Pull)
			return err
		},
		"connected to another account of the same PMS": func(s site) error {
			_, err := s.Sync.Disconnect(s.T.Context(), s.Admin, s.Place.ULID, domain.Pull)
			s.Must(err)
			_, settings := pmssynctest.Serve(s.T, pmssynctest.NewFacility(s.Clock.Now, 1), cubby)
			_, err = s.Sync.Connect(s.T.Context(), s.Admin, s.Place.ULID, cubby, settings)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := connected(t, cubby, 1)
			s.edit(1, 1, overlock)
			reached, release := s.Stall("")
			run, err := s.Sync.SyncNow(t.Context(), s.Admin, s.Place.ULID)
			<-reached
			s.Must(interrupt(s))
			release()
			equal(t, "status", s.Finish(run, err).Status, domain.RunFailed)
			s.wantOutcome("A1", access.Active)
		})
	}
}

func TestDisconnectingEndsAHold(t *testing.T) {
	s := connected(t, cubby, 2)
	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	held := s.Sweep()
	released, err := s.Sync.Disconnect(t.Context(), s.Admin, s.Place.ULID, domain.Pull)
	equal(t, "status", s.Finish(held, err).Status, domain.RunDismissed)
	equal(t, "released", released, 2)
	equal(t, "units that open", s.Opening(), 2)
}
