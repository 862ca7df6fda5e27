// Package harness runs the real app behind the real router, and uses it as a person does:
// through a client that reads and submits HTML, or through Chromium.
package harness

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/scheduler"
	"hasp/web"
)

// Site is an install being served on loopback.
type Site struct {
	*apptest.Install
	URL   string
	Fakes *demo.Fakes // served from the next Restart

	router  atomic.Value
	working bool
}

// Start serves an empty install until the test ends. Nothing runs in the background until StartWorkers.
func Start(t testing.TB, options ...func(*app.Config)) *Site {
	t.Helper()
	return serve(apptest.Open(t, options...))
}

// Beside serves the same database from another address, as a second server does. It needs PostgreSQL.
func (s *Site) Beside() *Site {
	s.T.Helper()
	return serve(s.Install.Beside())
}

func serve(install *apptest.Install) *Site {
	s := &Site{Install: install}
	s.router.Store(web.Router(s.App, s.Fakes))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.router.Load().(http.Handler).ServeHTTP(w, r)
	}))
	s.T.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL, s.ListeningAt = server.URL, server.URL
	return s
}

// StartWorkers starts the clock and the job workers, as a server does.
func (s *Site) StartWorkers() {
	s.T.Helper()
	s.working = true
	s.Must(s.Start(s.T.Context()))
}

// Restart opens the same data again at the same address. Clients keep their cookies.
func (s *Site) Restart() {
	s.T.Helper()
	s.Reopen()
	s.ListeningAt = s.URL
	if s.working {
		s.StartWorkers()
	}
	s.router.Store(web.Router(s.App, s.Fakes))
}

// Advance moves the clock on, and decides the units whose time has come.
func (s *Site) Advance(d time.Duration) {
	s.T.Helper()
	s.Clock.Advance(d)
	s.Must(scheduler.CatchUp(s.T.Context(), s.DB))
}

// SignIn returns a client that has signed in as a person.
func (s *Site) SignIn(user domain.User) *Client {
	s.T.Helper()
	c := s.Visitor()
	c.NoRedirects().Post("/login", "email", user.Email, "password", apptest.Password).Expect(http.StatusSeeOther)
	return c
}

// As adds a person, and returns a client that has signed in as them.
func (s *Site) As(company domain.Company, role permission.Role, limitedTo ...domain.Location) *Client {
	s.T.Helper()
	return s.SignIn(s.User(company, role, limitedTo...))
}

// Deliver returns once every alert, notice, message and webhook that is due has been dealt with. The workers must be running.
func (s *Site) Deliver() {
	s.T.Helper()
	// Twice, since a job that the server's own timer began may make more due.
	for quiet := 0; quiet < 2; quiet++ {
		s.Must(jobstest.Idle(s.T.Context(), s.DB))
		s.Must(s.Alerts.Watch(s.T.Context()))
		due, err := s.Dispatch(s.T.Context())
		s.Must(err)
		if due > 0 {
			quiet = -1
		}
	}
}
