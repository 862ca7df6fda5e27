package pmssync

import (
	"context"
	"strconv"
	"testing"
	"testing/synctest"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

func TestAStuckAccountOrVendorLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		g, admitted := newLimiter(maxReads), make(chan func(), 1000)
		// arrive sends more reads than the whole gate holds, none of which ends, and returns how many got in.
		arrive := func(host string, accounts int, limit outbound.Limit) int {
			connector := &pms.Connector{Fields: []outbound.Field{{Key: "account"}}, AccountFields: []string{"account"}, Limit: limit}
			before := len(admitted)
			for n := range 2 * maxReads {
				go func() {
					l := &link{connector: connector, settings: outbound.Settings{outbound.BaseURL: "https://" + host, "account": strconv.Itoa(n % accounts)}}
					if release, err := g.acquire(ctx, l); err == nil {
						admitted <- release
					}
				}()
			}
			synctest.Wait()
			return len(admitted) - before
		}
		for _, c := range []struct {
			what      string
			got, want int
		}{
			{"one limited account", arrive("a.example.test", 1, outbound.Limit{OneAtATime: true}), 2},
			{"one account", arrive("b.example.test", 1, outbound.Limit{}), 16},
			{"one vendor", arrive("c.example.test", 50, outbound.Limit{}), 32},
			{"a second vendor", arrive("d.example.test", 50, outbound.Limit{}), 32},
			{"a third, in what room is left", arrive("e.example.test", 50, outbound.Limit{}), 14},
		} {
			if c.got != c.want {
				t.Errorf("%s: %d reads got in, want %d", c.what, c.got, c.want)
			}
		}

		(<-admitted)()
		if synctest.Wait(); len(admitted) != maxReads {
			t.Errorf("%d reads are in hand after one left, want %d", len(admitted), maxReads)
		}
	})
}
