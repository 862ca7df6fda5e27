package store_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestADeadlockRefusesOneWriteAndSaysToTryAgain(t *testing.T) {
	storetest.NeedPostgres(t)
	db := storetest.Open(t, storetest.NewClock().Now)
	var holding sync.WaitGroup
	holding.Add(2)
	results := make(chan error, 2)
	for _, order := range [][2]domain.LocationID{{1, 2}, {2, 1}} {
		go func() {
			results <- db.Write(t.Context(), func(tx *store.Tx) error {
				err := tx.LockLocation(order[0])
				holding.Done()
				holding.Wait()
				return errors.Join(err, tx.LockLocation(order[1]))
			})
		}()
	}
	first, second := <-results, <-results
	if err := errors.Join(first, second); first != nil && second != nil || !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "Try again") {
		t.Errorf("got %v and %v, want one refused for now", first, second)
	}
}
