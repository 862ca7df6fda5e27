package apply_test

import (
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

var since2024 = fact.Update{MoveIn: date("2024-03-14")}

func emailed(first, last, email string) fact.Details {
	return fact.Details{FirstName: fact.Set(first), LastName: fact.Set(last), Email: fact.Set(email)}
}

// naming is rented, with the tenant's details.
func naming(unit, id string, details fact.Details, update fact.Update) apply.Change {
	c := rented(unit, id, update)
	c.Tenant = fact.Set(apply.Tenant{ExternalID: id, Details: details})
	return c
}

// lockedOutDebtor puts a tenant whom staff typed in into A1.
func (s *site) lockedOutDebtor(details fact.Details) domain.Unit {
	debt := overdue
	debt.MoveIn, debt.Lockout = since2024.MoveIn, yes
	s.say(staff, typed("A1", apply.Tenant{Details: details}, debt))
	s.edit("A1", apply.Change{Override: fact.Set(access.Override{Kind: access.LockoutOverride}), Note: "Court order"})
	return s.unit("A1")
}

func (s *site) tenantOf(unit string) domain.Tenant {
	id := s.unit(unit).TenantID
	return read(s, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(id) })
}

func TestANewSourceSpellsTheSittingTenantItsOwnWay(t *testing.T) {
	for about, c := range map[string]struct {
		source       domain.Source
		typed, given string
		renamed      bool
	}{"a middle initial": {partner, "Gus", "Gus T.", false}, "a short name": {pms, "Edward", "Ed", true}} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			before := s.lockedOutDebtor(emailed(c.typed, "Rayson", "rayson@example.test"))
			change := s.say(c.source, naming("A1", "77", emailed(c.given, "Rayson", "rayson@example.test"), since2024)).Results[0].Unit
			after := s.unit("A1")
			if after.TenantID != before.TenantID || !after.Facts.Equal(before.Facts) || after.Override != before.Override || change.Turnover || change.Renamed != c.renamed {
				t.Errorf("became %+v", change)
			}
		})
	}
}

func TestAnUnsureTenantWithNobodyToAsk(t *testing.T) {
	doubted := func(t *testing.T) (*site, domain.Unit) {
		s := newSite(t)
		before := s.lockedOutDebtor(person("Ada", "Sample", "+12025550143"))
		change := s.say(partner, naming("A1", "77", person("Bo", "Fixture", ""), since2024)).Results[0].Unit
		after := s.unit("A1")
		if !change.Unsure || after.TenantID == before.TenantID || after.Doubt.Former != before.TenantID || !after.Facts.Equal(before.Facts) || after.Override != before.Override {
			t.Fatalf("became %+v", after)
		}
		if o := s.overrideOfA1(); o.Note != "Court order" || !o.EndedAt.IsZero() || s.tenantOf("A1").Phone != "" {
			t.Fatalf("the override is %+v, and the tenant %+v", o, s.tenantOf("A1"))
		}
		return s, before
	}
	t.Run("is the same person", func(t *testing.T) {
		s, before := doubted(t)
		s.edit("A1", apply.Change{SamePerson: yes})
		after := s.unit("A1")
		former := read(s, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(before.TenantID) })
		if !after.Doubt.IsZero() || former.MergedInto != after.TenantID || !after.Facts.Equal(before.Facts) || after.Override != before.Override {
			t.Errorf("became %+v", after)
		}
		if stays := read(s, func(tx *store.Tx) ([]domain.Tenancy, error) { return tx.FormerTenancies(after.TenantID) }); len(stays) != 1 || !stays[0].LeftOwing().IsZero() {
			t.Errorf("the debt is also on %+v", stays)
		}
	})
	t.Run("is someone else, who keeps only what was said of them", func(t *testing.T) {
		s, _ := doubted(t)
		s.say(partner, rented("A1", "77", fact.Update{Balance: overdue.Balance}))
		s.letIn("A1", s.clock.Now().Add(time.Hour))
		s.edit("A1", apply.Change{SamePerson: no})
		s.expect("A1", access.Active)
		if after := s.unit("A1"); !after.Doubt.IsZero() || !after.Balance.IsPositive() || !after.PaidThrough.IsZero() {
			t.Errorf("became %+v", after)
		}
	})
	t.Run("moves out", func(t *testing.T) {
		s, _ := doubted(t)
		s.say(partner, listed("A1", fact.Update{Occupied: no}))
		if doubt := s.unit("A1").Doubt; !doubt.IsZero() {
			t.Errorf("still asks %+v", doubt)
		}
	})
}

func TestAPreviewsAnswerDecides(t *testing.T) {
	for about, answer := range map[string]fact.Value[bool]{"the same": yes, "someone else": no, "unanswered": {}} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			before := s.lockedOutDebtor(person("Ada", "Sample", ""))
			c := naming("A1", "77", person("Bo", "Fixture", ""), since2024)
			c.SamePerson = answer
			plan := s.run(apply.Batch{Source: pms, Asked: true, Changes: []apply.Change{c}})
			after, same := s.unit("A1"), answer.Or(false)
			kept := [...]bool{after.TenantID == before.TenantID, after.Lockout, after.Override == before.Override}
			if kept != [...]bool{same, same, same} || !after.Doubt.IsZero() || !plan.Units[0].Unsure {
				t.Errorf("became %+v", after)
			}
		})
	}
}

func TestAReusedIDGetsANewRecord(t *testing.T) {
	s := newSite(t)
	ada := person("Ada", "Sample", "+12025550143")
	s.say(partner, naming("A1", "7", ada, since2024), naming("A2", "7", ada, since2024))
	s.say(partner, naming("A1", "7", person("Bo", "Fixture", "+12025550199"), fact.Update{MoveIn: date("2026-05-01")}))
	if bo, left := s.tenantOf("A1"), s.tenantOf("A2"); bo.ExternalID != "7" || bo.FirstName != "Bo" || left.FirstName != "Ada" || s.unit("A1").Doubt.Former != left.ID {
		t.Errorf("A1 is with %+v, and A2 with %+v", bo, left)
	}
}

func TestAStandInOrAnOfficePhoneJoinsNobody(t *testing.T) {
	for phone, stored := range map[string]string{"+10000000000": "", "+12025550100": "+12025550100"} {
		t.Run(phone, func(t *testing.T) {
			s := newSite(t)
			before := s.lockedOutDebtor(person("Ada", "Sample", phone))
			s.say(staff, typed("A2", apply.Tenant{Details: person("Cy", "Placeholder", phone)}, paidUp))
			s.say(partner, naming("A1", "77", person("Bo", "Fixture", phone), fact.Update{}))
			s.expect("A1", access.Active)
			if bo := s.tenantOf("A1"); bo.ID == before.TenantID || bo.Phone != stored {
				t.Errorf("A1 is with %+v", bo)
			}
		})
	}
}

func TestAnOlderPhoneDoesNotOverwriteOneConfirmedSince(t *testing.T) {
	s := newSite(t)
	current := person("Ada", "Sample", "+12025550143")
	hear := func(at time.Time, unit string, details fact.Details) *apply.Plan {
		return s.run(apply.Batch{Source: pms, ObservedAt: at, Changes: []apply.Change{naming(unit, "7", details, paidUp)}})
	}
	s.sweep(s.moment(), naming("A1", "7", current, paidUp), naming("A2", "7", current, paidUp))
	earlier := s.moment()
	if plan := hear(s.moment(), "A1", current); len(plan.Tenants)+len(plan.Units) > 0 {
		t.Errorf("hearing it again changed %+v", plan.Impact)
	}
	hear(earlier, "A2", person("Ada", "Sample", "+12025550199"))
	if got := s.tenantOf("A1").Phone; got != "+12025550143" {
		t.Errorf("the phone is %s", got)
	}
}

func TestOpeningsFollowAChainOfMerges(t *testing.T) {
	s := newSite(t)
	var records []domain.TenantID
	for _, unit := range []string{"A1", "A2", "A3"} {
		s.say(staff, typed(unit, apply.Tenant{Details: person("Ada", "Sample", "")}, paidUp))
		records = append(records, s.unit(unit).TenantID)
	}
	s.write(func(tx *store.Tx) error {
		return tx.InsertAccessLog(&domain.AccessLog{CompanyID: s.location.CompanyID, LocationID: s.location.ID, TenantID: records[0], HappenedAt: tx.Now})
	})
	for i := range 2 {
		s.run(apply.Batch{Tenants: []apply.TenantChange{{Tenant: records[i], MergeInto: records[i+1]}}})
	}
	count := read(s, func(tx *store.Tx) (int, error) {
		return tx.CountAccessLogs(domain.Everything, store.AccessLogFilter{Tenant: records[2]})
	})
	if count != 1 {
		t.Errorf("the kept record has %d openings", count)
	}
}
