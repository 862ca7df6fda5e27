package importer_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
	"hasp/internal/store"
)

const twoUnits = "Unit,Tenant,Balance,Paid Thru,Lockout\nA1,Ada,50,2026-01-31,no\nA2,Bo,0,2026-12-31,no\n"

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if refusal, ok := fault.As(err); !ok || refusal.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestThePreviewShowsWhatTheImportDoesAndWritesNothing(t *testing.T) {
	s := newSite(t)
	s.load(twoUnits)
	before := s.export(sheet.CSV)
	const file = "Unit,Tenant,Balance,Lockout,Zone,Lock Serial\na1,Ada,0,no,,\nA2,Bo,0,yes,,\nA3,Cy,0,no,Annex,77\n"
	preview := s.preview(file)
	want := importer.Totals{Rows: 3, Created: 1, Changed: 2, Gaining: 2, Losing: 1, NewZones: 1, NewLocks: 1}
	if diff := cmp.Diff(want, preview.Totals); diff != "" {
		t.Error(diff)
	}
	wantLosing := []importer.Unit{{
		ULID: slices.Collect(preview.Units(importer.Changed))[1].ULID, Name: "A2", Before: access.Active, After: access.PMSLockout,
		TenantBefore: "Bo", TenantAfter: "Bo", Differences: []explain.Difference{{What: "Lockout flag", From: "No", To: "Yes"}},
	}}
	if diff := cmp.Diff(wantLosing, slices.Collect(preview.Units(importer.Losing))); diff != "" {
		t.Error(diff)
	}
	if s.export(sheet.CSV) != before {
		t.Error("the preview changed the units")
	}

	done, err := s.Imports.Import(t.Context(), s.actor, s.request(file), importer.Confirmation{Digest: preview.Digest})
	s.Must(err)
	if diff := cmp.Diff(want, done.Totals); diff != "" {
		t.Error(diff)
	}
	s.want("A1", "reason", "active", "A1", "paid_through_date", "2026-01-31", "A3", "zone", "Annex", "A3", "lock_serial", "77")
}

func TestAStalePreviewIsRefused(t *testing.T) {
	s := newSite(t)
	s.load(twoUnits)
	const file = "Unit,Balance\nA1,50\nA2,10\n"
	seen := s.preview(file)
	s.load("Unit,Balance\nA1,0\n")
	fresh, err := s.Imports.Import(t.Context(), s.actor, s.request(file), importer.Confirmation{Digest: seen.Digest})
	wantCode(t, err, importer.CodeStale)
	if fresh.Totals.Losing != 1 {
		t.Errorf("the new preview has %+v", fresh.Totals)
	}
	s.want("A1", "balance_due", "0.00", "A2", "balance_due", "0.00")
}

func TestAChangeOfTenantNeedsConfirmingAndInheritsNothing(t *testing.T) {
	s := newSite(t)
	s.load(twoUnits)
	const file = "Unit,Tenant\nA1,Cy\n"
	_, err := s.Imports.Import(t.Context(), s.actor, s.request(file), importer.Confirmation{})
	wantCode(t, err, importer.CodeTenantChanges)
	s.want("A1", "tenant", "Ada")
	s.load(file)
	s.want("A1", "tenant", "Cy", "A1", "balance_due", "0.00", "A1", "paid_through_date", "", "A2", "tenant", "Bo")
}

func TestLocks(t *testing.T) {
	s := newSite(t)
	locks, err := store.Reading(t.Context(), s.DB, func(tx *store.Tx) ([]domain.Lock, error) { return tx.Locks(s.location.ID, domain.Page{}) })
	s.Must(err)
	gateSerial := locks[0].Serial
	s.load("Unit,Lock Serial\nA1,1\nA2,2\n")
	s.load("Unit,Lock Serial\nA1,2\nA2,1\n")
	refused, err := s.Imports.Import(t.Context(), s.actor, s.request("Unit,Zone,Lock Serial\nA3,Annex,1\nA4,,"+gateSerial), importer.Confirmation{})
	wantCode(t, err, importer.CodeProblems)
	s.wantWords(refused.Problems, `Row 2, column "Lock Serial", value "1": This lock is on unit A2`)
	s.wantWords(refused.Problems, "on a gate or door")
	s.want("A1", "lock_serial", "2", "A2", "lock_serial", "1")
	if zones, err := store.Reading(t.Context(), s.DB, func(tx *store.Tx) ([]domain.Zone, error) { return tx.Zones(s.location.ID) }); err != nil || len(zones) != 1 {
		t.Errorf("a refused import left zones %v, %v", zones, err)
	}
}

func TestUnitsOfAPMSOrPartnerKeepTheirFacts(t *testing.T) {
	s := newSite(t)
	rented := func(name string) []apply.Change {
		tenant := apply.Tenant{ExternalID: name, Details: fact.Details{FirstName: fact.Set("Ada")}}
		return []apply.Change{{ExternalID: name, Listed: fact.Set(true), Update: fact.Update{Occupied: fact.Set(true)}, Tenant: fact.Set(tenant)}}
	}
	s.apply(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: rented("P1")})
	s.apply(apply.Batch{
		Source: domain.Source{Type: domain.Pull, Identifier: "pms"}, Connect: true, Reads: fact.All.Without(fact.Auction),
		Changes: slices.Concat(rented("S1"), rented("S2")),
	})
	preview := s.load("Unit,Tenant,Balance,Auction,Lock Serial\nP1,Bo,10,yes,1\nS1,Ada,10,yes,2\nS2,Bo,10,yes,3\nA1,Cy,10,no,\n")
	if len(preview.LeftAlone) != 3 {
		t.Errorf("left alone: %v", preview.LeftAlone)
	}
	s.want("P1", "tenant", "Ada", "P1", "auction", "no", "P1", "lock_serial", "1",
		"S1", "balance_due", "0.00", "S1", "auction", "yes", "S1", "lock_serial", "2", // the PMS cannot read that flag
		"S2", "tenant", "Ada", "S2", "auction", "no", "A1", "balance_due", "10.00")
}

func TestAnArchivedUnitComesBackAndALookalikeIsPointedOut(t *testing.T) {
	s := newSite(t)
	s.load("Unit,Lock Serial\nA1,1\n007,2\n")
	s.apply(apply.Batch{Changes: []apply.Change{{Name: fact.Set("A1"), Listed: fact.Set(false)}}})
	s.wantWords(s.load("Unit\nA1\n7\n").Warnings, "beside 007")
	s.want("A1", "lock_serial", "1")
}

func TestOnlyAManagerOfTheLocationMayImport(t *testing.T) {
	s := newSite(t)
	staff, elsewhere := s.actor, s.actor
	staff.Role, elsewhere.Scope.Limited = permission.Staff, true
	ulid, err := s.Imports.Upload(t.Context(), s.actor, s.location, "roll.csv", []byte(twoUnits))
	s.Must(err)
	for kind, actor := range map[fault.Kind]permission.Actor{fault.Forbidden: staff, fault.NotFound: elsewhere} {
		_, importing := s.Imports.Import(t.Context(), actor, s.request(twoUnits), importer.Confirmation{})
		_, opening := s.Imports.Open(t.Context(), actor, ulid)
		if !fault.Is(importing, kind) || !fault.Is(opening, kind) {
			t.Errorf("got %v and %v", importing, opening)
		}
	}
}

func TestAnUploadIsImportedOnceAndItsMappingRemembered(t *testing.T) {
	s := newSite(t)
	ctx := t.Context()
	s.Must(s.Start(ctx))
	open := func(ulid string) importer.Upload {
		upload, err := s.Imports.Open(ctx, s.actor, ulid)
		s.Must(err)
		return upload
	}
	run := func(upload importer.Upload) error {
		s.Must(s.Imports.Start(ctx, s.actor, upload, importer.Confirmation{}))
		_, err := s.Imports.Await(ctx, s.actor, upload.ULID)
		return err
	}
	ulid, err := s.Imports.Upload(ctx, s.actor, s.location, `C:\Rolls\june.csv`, []byte("Thing,Who\nA1,Ada\n"))
	s.Must(err)
	wantCode(t, run(open(ulid)), importer.CodeProblems)

	var mapping rentroll.Mapping
	mapping.SetColumn("Thing", rentroll.Unit)
	s.Must(s.Imports.Remap(ctx, open(ulid), mapping))
	upload := open(ulid)
	s.Must(run(upload))
	if err := run(upload); !fault.Is(err, fault.NotFound) {
		t.Errorf("a second run gave %v", err)
	}
	if done := open(ulid); done.FileName != "june.csv" || done.Content != nil || done.Result.Created != 1 {
		t.Errorf("got %+v", done)
	}

	next, err := s.Imports.Upload(ctx, s.actor, s.location, "july.csv", []byte("Thing\nA2\n"))
	s.Must(err)
	if diff := cmp.Diff(mapping, open(next).Mapping); diff != "" {
		t.Error(diff)
	}
	s.Clock.Advance(24 * time.Hour)
	if _, err := s.Imports.Open(ctx, s.actor, next); !fault.Is(err, fault.NotFound) {
		t.Errorf("a day-old upload gave %v", err)
	}
}
