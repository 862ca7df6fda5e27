package e2e

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"hasp/e2e/binary"
	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
	"hasp/web/api/apitest"
)

// cable carries an install's connections to PostgreSQL, and can be unplugged.
type cable struct {
	direct string // the database's own URL

	mu        sync.Mutex
	unplugged bool
	open      []net.Conn
}

func (c *cable) lay(t *testing.T, config *app.Config) {
	address, err := url.Parse(config.Database)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func(database string) {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			c.carry(near, database)
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	c.direct, config.Database = config.Database, address.String()
}

func (c *cable) carry(near net.Conn, database string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	far, err := net.Dial("tcp", database)
	if err != nil {
		near.Close()
		return
	}
	c.open = append(c.open, near, far)
	pass := func(to, from net.Conn) {
		if !c.isUnplugged() {
			_, _ = io.Copy(to, from) // either end reports a break
		}
		to.Close()
	}
	go pass(near, far)
	go pass(far, near)
}

func (c *cable) isUnplugged() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.unplugged
}

func (c *cable) unplug() (plugIn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unplugged = true
	for _, conn := range c.open {
		conn.Close()
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unplugged = false
	}
}

func startOnCable(t *testing.T) (*harness.Site, *cable) {
	storetest.NeedPostgres(t)
	t.Parallel()
	c := &cable{}
	return harness.Start(t, func(config *app.Config) { c.lay(t, config) }), c
}

func expectUnavailable(t *testing.T, reply apitest.Reply, words string) {
	t.Helper()
	if message := reply.Is(http.StatusServiceUnavailable, "code", "database_busy").At("message"); !strings.Contains(message, words) {
		t.Errorf("the reply says %q, want %q", message, words)
	}
}

func TestAWriteThatLosesItsConnectionCanBeSentAgain(t *testing.T) {
	for name, lose := range map[string]func(*cable, *storetest.Obstacle){
		"PostgreSQL ends it": func(_ *cable, o *storetest.Obstacle) { o.DisconnectWaiters() },
		"the network does":   func(c *cable, _ *storetest.Obstacle) { c.unplug()() },
	} {
		t.Run(name, func(t *testing.T) {
			site, cable := startOnCable(t)
			company := site.Company("Harbor Storage")
			site.Location(company, "Wharf Street")
			partner := partnerOf(site, company)
			push := func() apitest.Reply {
				return partner.Send("PATCH /units", `{"units": [{"crm_unit_id": "U1"}]}`, "Idempotency-Key", "the same")
			}

			obstacle := storetest.Obstruct(t, cable.direct, "LOCK TABLE unit_history")
			cutShort := make(chan apitest.Reply, 1)
			go func() { cutShort <- push() }()
			binary.Eventually(t, "the push has written its unit", func() bool { return obstacle.ReachedAfterWriting("units") })
			lose(cable, obstacle)
			expectUnavailable(t, <-cutShort, "connection to the database was lost")
			obstacle.Clear()

			var again apitest.Reply
			binary.Eventually(t, "every broken connection is replaced", func() bool {
				again = push()
				return again.Status != http.StatusServiceUnavailable
			})
			again.Is(http.StatusOK, "data.created", "1")
		})
	}
}

func TestEveryFrontEndSaysWhenTheDatabaseIsGone(t *testing.T) {
	site, cable := startOnCable(t)
	company := site.Company("Harbor Storage")
	manager, partner := site.As(company, permission.Manager), partnerOf(site, company)

	plugIn := cable.unplug()
	expectUnavailable(t, partner.Send("PATCH /units", `{"units": [{"crm_unit_id": "U1"}]}`), "the database")
	manager.Get("/units").Expect(http.StatusServiceUnavailable).Says("the database", "Try again shortly")
	site.Visitor().Post("/hooks/pms/" + store.NewULID(site.Clock.Now())).Expect(http.StatusServiceUnavailable)
	site.Visitor().Get("/healthz").Expect(http.StatusServiceUnavailable)

	plugIn()
	var page *harness.Page
	binary.Eventually(t, "every broken connection is replaced", func() bool {
		page = manager.Get("/account")
		return page.Status != http.StatusServiceUnavailable
	})
	page.Expect(http.StatusOK).At("/account")
}
