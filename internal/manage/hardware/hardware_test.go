package hardware_test

import (
	"errors"
	"strings"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
)

func TestRemovingTheOnlyGateMustBeConfirmed(t *testing.T) {
	i := apptest.Open(t)
	company := i.Company("Maple Storage")
	at, admin := i.Location(company, "Maple Road"), permission.CommandLine(company.ID)
	i.Let(at, "A1", "Ada", "", fact.Update{})
	site, err := i.Hardware.Site(t.Context(), admin, at.ULID)
	i.Must(err)
	remove := hardware.DeleteEntryPoint(site.EntryPoints[0].ULID)

	_, err = i.Hardware.Do(t.Context(), admin, at.ULID, remove, fact.Set(""))
	unconfirmed, ok := errors.AsType[*domain.UnconfirmedError](err)
	if !ok {
		t.Fatalf("got %v, want a warning", err)
	}
	done, err := i.Hardware.Do(t.Context(), admin, at.ULID, remove, fact.Set(unconfirmed.Impact.LossDigest()))
	i.Must(err)
	if got := done.Units[0].After.Decision.Outcome; got != access.NoHardware {
		t.Errorf("the unit is %s", got)
	}
}

func TestALockIsOnOneThingAtATime(t *testing.T) {
	i := apptest.Open(t)
	company := i.Company("Maple Storage")
	at, admin := i.Location(company, "Maple Road"), permission.CommandLine(company.ID)
	i.Let(at, "A1", "Ada", "", fact.Update{})
	do := func(actor permission.Actor, edit hardware.Edit) error {
		_, err := i.Hardware.Do(t.Context(), actor, at.ULID, edit, fact.Value[string]{})
		return err
	}
	pair := i.Hardware.SaveLock("", hardware.LockDetails{Serial: "SN-1", Unit: "a1"}, "")
	if err := do(i.Actor(company, permission.Staff), pair); !fault.Is(err, fault.Forbidden) {
		t.Errorf("staff got %v", err)
	}
	i.Must(do(admin, pair))
	for want, edit := range map[string]hardware.Edit{
		"already a lock": i.Hardware.SaveLock("", hardware.LockDetails{Serial: "sn-1"}, ""),
		"already paired": i.Hardware.SaveEntryPoint("", hardware.EntryPointDetails{Name: "Side gate", Type: domain.Gate, Serial: "SN-1"}, ""),
	} {
		if err := do(admin, edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
