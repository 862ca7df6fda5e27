package apply_test

import (
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

func TestTheOldAndNewTenantsOtherUnitsAreDecidedAgain(t *testing.T) {
	s := newSite(t)
	s.say(partner, rented("A1", "ada", overdue), rented("A2", "ada", paidUp), rented("B1", "bo", paidUp))
	s.expect("A2", access.Blanket)

	plan := s.say(partner, rented("A1", "bo", overdue))
	s.expect("A2", access.Active)
	s.expect("B1", access.Blanket)
	if lost := plan.Where((*domain.UnitChange).LosesAccess); len(lost) != 1 || lost[0].After.Name != "B1" {
		t.Errorf("%d units lose access, want only B1", len(lost))
	}
}

func TestTheNextTenantInheritsNothing(t *testing.T) {
	for about, turnover := range map[string][]apply.Change{
		"replaced":          {rented("A1", "bo", fact.Update{})},
		"vacated, then let": {listed("A1", fact.Update{Occupied: no}), rented("A1", "bo", fact.Update{})},
		"unlinked first": {
			{ExternalID: "#A1", Tenant: fact.Clear[apply.Tenant]()}, rented("A1", "bo", fact.Update{}),
		},
	} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			debt := overdue
			debt.MoveIn, debt.Lockout, debt.LockExempt, debt.Auction = date("2024-01-01"), yes, yes, yes
			s.say(partner, rented("A1", "ada", debt))
			s.letIn("A1", time.Time{})
			for _, c := range turnover {
				s.say(partner, c)
			}
			s.expect("A1", access.Active)
			if got := s.unit("A1").Facts; !got.Equal(access.Facts{Occupied: true}) {
				t.Errorf("inherited %+v", got)
			}
			if got := s.overrideOfA1().RevokeReason; got != domain.TenancyEnded {
				t.Errorf("the override ended as %q", got)
			}
		})
	}
}

func TestAMoveInEndsAVacantUnitsOverrideAndLeftovers(t *testing.T) {
	s := newSite(t)
	s.say(partner, listed("A1", overdue), rented("A2", "ada", overdue))
	s.letIn("A1", time.Time{})
	s.letIn("A2", time.Time{})
	s.say(partner, rented("A1", "ada", fact.Update{}))
	s.expect("A1", access.Active)
	s.expect("A2", access.SystemExempt)
	if got := s.overrideOfA1().RevokeReason; got != domain.TenancyStarted {
		t.Errorf("the override ended as %q", got)
	}
}

func TestAMoveOutKeepsWhatTheSameChangeSets(t *testing.T) {
	s := newSite(t)
	s.say(partner, rented("A1", "ada", overdue), rented("A2", "ada", paidUp))
	s.say(partner, listed("A1", fact.Update{Occupied: no, Auction: yes}))
	s.expect("A1", access.Auction)
	s.expect("A2", access.Active)
}

func TestLosingAndRegainingTheLinkIsTheSameTenancy(t *testing.T) {
	s := newSite(t)
	s.sweep(s.moment(), rented("A1", "ada", overdue))
	before := s.unit("A1")

	missing := rented("A1", "ada", fact.Update{})
	missing.Tenant = fact.Set(apply.Tenant{ExternalID: "ada", Unlisted: true})
	s.sweep(s.moment(), missing)
	s.expect("A1", access.Unmatched)

	s.sweep(s.moment(), rented("A1", "ada", fact.Update{}))
	if after := s.unit("A1"); !after.Equal(&before.UnitState) {
		t.Errorf("came back as %+v, want %+v", after.UnitState, before.UnitState)
	}
}

func TestANewSourceKeepsTheSittingTenantUnlessNameAndPhoneDiffer(t *testing.T) {
	for about, c := range map[string]struct {
		details fact.Details
		same    bool
	}{
		"only an id":           {fact.Details{}, true},
		"a new phone":          {person("Sample,", "Ada", "+12025550199"), true},
		"a new name":           {person("Ada", "Fixture", "+12025550143"), true},
		"a new name and phone": {person("Bo", "Fixture", "+12025550199"), false},
		"a new name, no phone": {person("Bo", "Fixture", ""), false},
	} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			s.say(staff, typed("A1", apply.Tenant{Details: person("Ada", "Sample", "+12025550143")}, overdue))
			s.letIn("A1", time.Time{})
			before := s.unit("A1")

			adoption := rented("A1", "", fact.Update{})
			adoption.Tenant = fact.Set(apply.Tenant{ExternalID: "77", Details: c.details})
			s.sweep(s.moment(), adoption)

			after := s.unit("A1")
			kept := [...]bool{after.TenantID == before.TenantID, after.Balance.Equal(before.Balance), after.Override == before.Override}
			if kept != [...]bool{c.same, c.same, c.same} || after.ULID != before.ULID || after.PMSTenantID != "77" {
				t.Errorf("kept record, balance, override: %v; unit is %+v", kept, after)
			}
		})
	}
}

func TestMergingRecordsKeepsTenanciesAndSpreadsTheBlanket(t *testing.T) {
	s := newSite(t)
	s.say(staff,
		typed("A1", apply.Tenant{Details: person("Ada", "Sample", "")}, overdue),
		typed("A2", apply.Tenant{Details: person("Ada", "Sample", "+12025550143")}, paidUp))
	s.expect("A2", access.Active)

	kept := s.unit("A1").TenantID
	plan := s.run(apply.Batch{Tenants: []apply.TenantChange{{Tenant: s.unit("A2").TenantID, MergeInto: kept}}})
	s.expect("A2", access.Blanket)
	if a2 := plan.Units[1]; a2.Turnover || a2.After.TenantID != kept || a2.TenantAfter.Phone != "+12025550143" || a2.After.PaidThrough.IsZero() {
		t.Errorf("A2 became %+v", a2)
	}
}

func TestNewsAboutAnotherTenancyIsDropped(t *testing.T) {
	s := newSite(t)
	s.sweep(s.moment(), rented("A1", "bo", paidUp))
	s.say(pms, apply.Change{ExternalID: "#A1", Update: fact.Update{Lockout: yes}, OnlyFor: apply.Tenancy{PMSTenantID: "ada"}})
	s.expect("A1", access.Active)
	s.say(pms, apply.Change{ExternalID: "#A1", Update: fact.Update{Lockout: yes}, OnlyFor: apply.Tenancy{PMSTenantID: "bo"}})
	s.expect("A1", access.PMSLockout)
}
