package apply_test

import (
	"testing"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

func TestWhoMayWriteWhoseUnit(t *testing.T) {
	for about, c := range map[string]struct {
		owner, writer domain.Source
		refusal       string
	}{
		"staff write a standalone unit":      {staff, staff, ""},
		"staff may not write a partner's":    {partner, staff, apply.CodePushOwned},
		"staff may not write a PMS's":        {pms, staff, apply.CodePullOwned},
		"a partner adopts a standalone unit": {staff, partner, ""},
		"a partner writes its own":           {partner, partner, ""},
		"a partner may not write a PMS's":    {pms, partner, apply.CodePullOwned},
		"a PMS adopts a standalone unit":     {staff, pms, ""},
		"a PMS skips a partner's":            {partner, pms, apply.CodePushOwned},
		"a PMS writes its own":               {pms, pms, ""},
	} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			s.say(c.owner, listed("A1", fact.Update{}))
			change := listed("a1", fact.Update{Auction: yes})
			change.ExternalID = "#A1"
			if c.refusal != "" {
				s.expectRefusal(c.writer, change, c.refusal)
				return
			}
			s.say(c.writer, change)
			s.expect("A1", access.Auction)
			if got := s.unit("A1").Source; got.Identifier != c.writer.Identifier {
				t.Errorf("owned by %+v", got)
			}
		})
	}
}

func TestStaffKeepWhatAPMSCannotRead(t *testing.T) {
	s := newSite(t)
	s.say(staff, typed("A1", apply.Tenant{Details: person("Ada", "Sample", "")}, fact.Update{PaidThrough: date("2026-04-30"), Auction: yes}))
	s.run(apply.Batch{Source: pms, Connect: true, Reads: fact.All.Without(fact.Auction, fact.PaidThrough)})
	s.sweep(s.moment(), rented("A1", "ada", fact.Update{Balance: amount("90")}))
	if u := s.unit("A1"); !u.Auction || !u.PaidThrough.IsZero() {
		t.Errorf("adopted as %+v, want the flag kept and the date cleared", u.Facts)
	}

	s.edit("A1", apply.Change{Update: fact.Update{Auction: no}, Zone: fact.Set(s.ungated.ID), Lock: fact.Set(s.locks[0])})
	s.expect("A1", access.Active)
	s.expectRefusal(staff, apply.Change{Unit: s.unit("A1").ID, Update: paidUp}, apply.CodePullOwned)
}

func TestASweepArchivesOnlyItsOwnAndBringsThemBack(t *testing.T) {
	s := newSite(t)
	s.say(partner, listed("P1", fact.Update{}))
	s.say(staff, listed("S1", fact.Update{}))
	s.sweep(s.moment(), rented("A1", "ada", overdue), rented("A2", "ada", paidUp))
	s.edit("A1", apply.Change{Lock: fact.Set(s.locks[0])})
	before := s.unit("A1")

	if got := s.sweep(s.moment(), rented("A2", "ada", paidUp)).Counts(); got.Archived != 1 {
		t.Errorf("got %+v, want one archived", got)
	}
	s.expect("A1", access.NoHardware)
	s.expect("A2", access.Active)

	renumbered := rented("A1", "ada", overdue)
	renumbered.ExternalID = "#new"
	s.sweep(s.moment(), renumbered, rented("A2", "ada", paidUp))
	if after := s.unit("A1"); after.ULID != before.ULID || after.LockID != before.LockID || after.Archived() {
		t.Errorf("came back as %+v", after)
	}
	s.expect("A2", access.Blanket)
}

func TestDisconnectingReleasesUnitsAndRefusesTheOldSource(t *testing.T) {
	for _, source := range []domain.Source{pms, partner} {
		t.Run(string(source.Type), func(t *testing.T) {
			s := newSite(t)
			s.say(source, rented("A1", "ada", overdue))
			s.run(apply.Batch{Disconnect: source.Type})
			if u := s.unit("A1"); u.Source.Type != domain.Standalone || u.ExternalID+u.PMSTenantID != "" {
				t.Errorf("released as %+v", u.UnitLinks)
			}

			payment := apply.Batch{Source: source, Changes: []apply.Change{rented("A1", "ada", paidUp)}}
			if _, err := s.try(payment); !fault.Is(err, fault.Conflict) {
				t.Errorf("got %v, want a refusal", err)
			}
			s.expect("A1", access.Delinquent)

			payment.Connect, payment.Reads = true, fact.All
			s.run(payment)
			s.expect("A1", access.Active)
		})
	}
}

func TestStaffCannotGiveTwoUnitsOneName(t *testing.T) {
	s := newSite(t)
	s.say(staff, listed("A1", fact.Update{}), listed("A2", fact.Update{}))
	s.expectRefusal(staff, apply.Change{Name: fact.Set("a1"), Listed: yes, OnlyNew: true}, apply.CodeNameTaken)
	s.expectRefusal(staff, apply.Change{Unit: s.unit("A2").ID, Name: fact.Set("a1")}, apply.CodeNameTaken)

	archived := s.edit("A1", apply.Change{Listed: no}).Units[0].After.ID
	s.edit("A2", apply.Change{Name: fact.Set("A1")})
	s.expectRefusal(staff, apply.Change{Unit: archived, Listed: yes}, apply.CodeNameTaken)
}

func TestALockIsOnOneThingAtATime(t *testing.T) {
	s := newSite(t)
	s.say(staff, listed("A1", fact.Update{}), listed("A2", fact.Update{}))
	pair := func(name string, lock int) apply.Change {
		return apply.Change{Unit: s.unit(name).ID, Lock: fact.Set(s.locks[lock])}
	}
	s.say(staff, pair("A1", 0), pair("A2", 1))
	s.say(staff, pair("A1", 1), pair("A2", 0))

	if _, err := s.try(apply.Batch{Changes: []apply.Change{pair("A1", 0)}}); !fault.Is(err, fault.Conflict) {
		t.Errorf("taking another unit's lock gave %v", err)
	}
	s.expectRefusal(staff, pair("A1", 2), "")
	if got := s.unit("A1").LockID; got != s.locks[1] {
		t.Errorf("A1 has lock %d", got)
	}
}
