package scheduler_test

import (
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/scheduler"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestTheClockPassesOverABusyLocationAndReturnsToIt(t *testing.T) {
	storetest.NeedPostgres(t)
	install := apptest.Open(t)
	busy := install.Location(install.Company("Harbor Storage"), "Wharf Street")
	other := install.Location(install.Company("Rival Storage"), "Hill Road")
	tomorrow := fact.Update{MoveIn: fact.Set(civil.Of(install.Clock.Now(), time.UTC).AddDays(1))}
	waiting, elsewhere := install.Let(busy, "A1", "Ada Moss", "", tomorrow), install.Let(other, "A1", "Bo Reed", "", tomorrow)
	opens := func(u domain.Unit) bool {
		u, err := store.Reading(t.Context(), install.DB, func(tx *store.Tx) (domain.Unit, error) { return tx.UnitByID(u.ID) })
		install.Must(err)
		return u.OpensForTenant()
	}
	install.Clock.Advance(48 * time.Hour)

	install.Must(install.DB.Write(t.Context(), func(tx *store.Tx) error {
		install.Must(tx.LockLocation(busy.ID))
		return scheduler.KeepUp(t.Context(), install.DB)
	}))
	if opens(waiting) || !opens(elsewhere) {
		t.Error("want only the location that was free to be decided")
	}
	if install.Must(scheduler.KeepUp(t.Context(), install.DB)); !opens(waiting) {
		t.Error("the location was not decided once it was free")
	}
}
