package pmssync_test

import (
	"strings"
	"testing"

	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
)

func TestWhatIsHeld(t *testing.T) {
	owing := money.MustParse("90")
	for name, c := range map[string]struct {
		tenants, edited int
		policy          string
		edit            func(site, *fake.Unit)
		held            bool
	}{
		"six of ten overlocked":   {10, 6, "", func(_ site, u *fake.Unit) { overlock(u) }, true},
		"only five":               {10, 5, "", func(_ site, u *fake.Unit) { overlock(u) }, false},
		"only a fifth":            {30, 6, "", func(_ site, u *fake.Unit) { overlock(u) }, false},
		"just over a fifth":       {29, 6, "", func(_ site, u *fake.Unit) { overlock(u) }, true},
		"a flag that is ignored":  {6, 6, "respect_pms_lockout=false", func(_ site, u *fake.Unit) { overlock(u) }, false},
		"auction":                 {6, 6, "", func(_ site, u *fake.Unit) { u.Auction = true }, true},
		"vacated":                 {6, 6, "", func(_ site, u *fake.Unit) { *u = fake.Unit{ID: u.ID, Name: u.Name} }, true},
		"tenants swapped":         {7, 6, "", func(_ site, u *fake.Unit) { u.TenantID += 3 }, true},
		"tenants missing":         {6, 6, "", func(_ site, u *fake.Unit) { u.TenantID += 1000 }, true},
		"paid through moved back": {6, 6, "", site.fallBehind, true},
		"back, to bite tomorrow":  {6, 6, "", func(s site, u *fake.Unit) { u.Balance, u.PaidThrough = owing, s.today() }, true},
		"back, but not by then":   {6, 6, "", func(s site, u *fake.Unit) { u.Balance, u.PaidThrough = owing, s.today().AddDays(1) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := connected(t, cubby, c.tenants, strings.Fields(c.policy)...)
			s.edit(1, c.edited, func(u *fake.Unit) { c.edit(s, u) })
			run := s.Sweep()
			equal(t, "held", run.Status == domain.RunHeld, c.held)
			if c.held {
				equal(t, "units that still open", s.Opening(), c.tenants)
			} else {
				equal(t, "changed", run.Changed, c.edited)
			}
		})
	}
}

func TestRentFallingDueIsNotHeld(t *testing.T) {
	s := connected(t, cubby, 6, "respect_pms_lockout=false")
	s.Clock.Advance(22 * day)
	s.edit(1, 6, func(u *fake.Unit) { u.Balance, u.Overlocked = money.MustParse("90"), true })
	equal(t, "status", s.Sweep().Status, domain.RunSucceeded)
	equal(t, "units that open", s.Opening(), 0)
}

func TestBlanketDelinquencyCountsTowardsAHold(t *testing.T) {
	s := newSite(t, 6, "blanket_delinquency=true")
	for _, u := range s.PMS.Units() {
		s.PMS.AddUnit(fake.Unit{Name: "Next " + u.Name, TenantID: u.TenantID, MoveIn: s.today().AddDays(9), PaidThrough: s.today().AddDays(40)})
	}
	s.Connect(sitelink)
	s.Clock.Advance(13 * day)
	s.Must(s.CatchUp(t.Context()))
	s.edit(1, 6, overlock)
	equal(t, "status", s.Sweep().Status, domain.RunHeld)
	review, err := s.Sync.Review(t.Context(), s.Admin, s.Place.ULID, pmssync.Choices{})
	s.Must(err)
	equal(t, "units that would be shut", len(review.Losing), 12)
}

func TestTheRestOfAHeldSweepApplies(t *testing.T) {
	s := newSite(t, 8)
	s.edit(7, 8, s.fallBehind)
	s.Connect(cubby)
	swept := s.health().Location.SweptAt
	s.edit(1, 6, overlock)
	s.Must(s.PMS.Pay("A8", s.today().AddDays(30)))
	s.PMS.AddUnit(fake.Unit{Name: "B1"})

	run := s.Sweep()
	equal(t, "counts", run.RunCounts, domain.RunCounts{Total: 9, Created: 1, Changed: 1})
	s.wantOutcome("A8", access.Active)
	equal(t, "last good sync", s.health().Location.SweptAt, swept)

	// The tenant's own app must not do what the hold keeps back, but a payment gets through.
	s.Finish(s.fetch("A1"))
	s.wantOutcome("A1", access.Active)
	s.Must(s.PMS.Pay("A7", s.today().AddDays(30)))
	s.Finish(s.fetch("A7"))
	s.Must(s.PMS.Overlock("A2", false))
	s.Finish(s.fetch("A2"))

	s.Approve()
	s.wantOutcome("A1", access.PMSLockout)
	s.wantOutcome("A2", access.Active) // approved as old news
	s.wantOutcome("A7", access.Active)
	equal(t, "last good sync", s.health().Location.SweptAt, run.StartedAt)
}

func TestAHeldSweepNeitherAdoptsNorDuplicatesNorArchives(t *testing.T) {
	s := connected(t, cubby, 7)
	s.addByHand("Shed")
	s.edit(1, 6, func(u *fake.Unit) { u.ID, u.Name = u.ID+5000, "New "+u.Name })
	s.edit(7, 7, func(u *fake.Unit) { u.ID += 5000 })
	s.PMS.AddUnit(fake.Unit{Name: "Shed"})
	s.PMS.AddUnit(fake.Unit{Name: "shed"})
	before := s.Unit("A7")

	equal(t, "counts", s.Sweep().RunCounts, domain.RunCounts{Total: 9})
	s.Finish(s.fetch("A1"))
	equal(t, "units", s.unitCount(), 8)
	equal(t, "units that open", s.Opening(), 7)
	equal(t, "the shed's owner", s.Unit("Shed").Source.Type, domain.Standalone)
	equal(t, "A7's id", s.Unit("A7").ExternalID, before.ExternalID)
}

func TestAPollIsHeldToo(t *testing.T) {
	s := connected(t, sitelink, 6)
	for s.next().Mechanism != domain.MechanismSweep {
		continue
	}
	s.edit(1, 6, overlock)
	poll := s.next()
	equal(t, "mechanism", poll.Mechanism, domain.MechanismPoll)
	equal(t, "status", poll.Status, domain.RunHeld)
	s.next()
	equal(t, "holds after another poll", len(s.runs(store.RunFilter{Status: domain.RunHeld})), 1)
	equal(t, "units that open", s.Opening(), 6)
	s.Approve()
	equal(t, "units that open once approved", s.Opening(), 0)
	equal(t, "units", s.unitCount(), 6)
}

func TestAHoldIsReplacedOrDismissed(t *testing.T) {
	s := connected(t, cubby, 1)
	ctx, units := t.Context(), s.PMS.Units()
	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	first := s.Sweep()
	seen, err := s.Sync.Review(ctx, s.Admin, s.Place.ULID, pmssync.Choices{})
	s.Must(err)
	second := s.Sweep()
	equal(t, "the first", s.Finish(first, nil).Status, domain.RunReplaced)

	_, err = s.Sync.Approve(ctx, s.Admin, s.Place.ULID, pmssync.Choices{}, seen.Digest())
	refused(t, err, fault.Conflict)
	refused(t, s.Sync.Dismiss(ctx, s.Admin, s.Place.ULID, first.ULID), fault.Conflict)
	s.Must(s.Sync.Dismiss(ctx, s.Admin, s.Place.ULID, second.ULID))
	equal(t, "the second", s.Finish(second, nil).Status, domain.RunDismissed)
	s.wantOutcome("A1", access.Active)

	s.Sweep()
	s.PMS.AddUnit(units[0])
	equal(t, "a sound sweep", s.Sweep().Status, domain.RunSucceeded)
	equal(t, "held", s.health().Held, false)
}
