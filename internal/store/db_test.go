package store_test

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func setting(t *testing.T, db *store.DB, name string) string {
	t.Helper()
	value, err := store.Reading(t.Context(), db, func(tx *store.Tx) (string, error) { return tx.Setting(name) })
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestWritersThatReadFirstNeitherFailNorLoseUpdates(t *testing.T) {
	db := storetest.Open(t, storetest.NewClock().Now)
	var writers errgroup.Group
	for range 40 {
		writers.Go(func() error {
			return db.Write(t.Context(), func(tx *store.Tx) error {
				if err := tx.AdvisoryLock("counter"); err != nil {
					return err
				}
				value, err := tx.Setting("counter")
				if err != nil {
					return err
				}
				n, _ := strconv.Atoi(value)
				return tx.SetSetting("counter", strconv.Itoa(n+1))
			})
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	if got := setting(t, db, "counter"); got != "40" {
		t.Errorf("counted to %s", got)
	}
}

func TestACancelledWriteRollsBackAndLeavesTheWriterUsable(t *testing.T) {
	db := storetest.Open(t, storetest.NewClock().Now)
	ctx, cancel := context.WithCancel(t.Context())
	err := db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SetSetting("first half", "written"); err != nil {
			return err
		}
		cancel()
		return tx.SetSetting("second half", "written")
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := db.Write(t.Context(), func(tx *store.Tx) error { return tx.SetSetting("next", "written") }); err != nil {
		t.Fatal(err)
	}
	if first, next := setting(t, db, "first half"), setting(t, db, "next"); first != "" || next != "written" {
		t.Errorf("first half is %q and next is %q", first, next)
	}
}

func TestARehearsalAndAReadWriteNothing(t *testing.T) {
	db := storetest.Open(t, storetest.NewClock().Now)
	write := func(tx *store.Tx) error { return tx.SetSetting("name", "written") }
	if err := db.DryRun(t.Context(), write); err != nil {
		t.Fatal(err)
	}
	if err := db.Read(t.Context(), write); err == nil {
		t.Error("a read took a write")
	}
	if got := setting(t, db, "name"); got != "" {
		t.Errorf("found %q", got)
	}
}

func TestAReadIsAnsweredWhileSlowOnesAreUnderWay(t *testing.T) {
	db := storetest.Open(t, storetest.NewClock().Now)
	const slowReads = 12
	begun, finish := make(chan struct{}), make(chan struct{})
	var readers errgroup.Group
	for range slowReads {
		readers.Go(func() error {
			return db.Read(t.Context(), func(tx *store.Tx) error {
				_, before := tx.Setting("name")
				begun <- struct{}{}
				<-finish
				value, after := tx.Setting("name")
				if value != "" {
					t.Error("a slow read lost its view of the data")
				}
				return errors.Join(before, after)
			})
		})
	}
	for range slowReads {
		<-begun
	}
	if err := db.Write(t.Context(), func(tx *store.Tx) error { return tx.SetSetting("name", "written") }); err != nil {
		t.Error(err)
	}
	if got := setting(t, db, "name"); got != "written" {
		t.Errorf("found %q", got)
	}
	close(finish)
	if err := readers.Wait(); err != nil {
		t.Fatal(err)
	}
}
