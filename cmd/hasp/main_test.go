package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/domain"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// terminal runs commands in this process, on an install of its own.
type terminal struct {
	*testing.T
	env map[string]string
}

func newTerminal(t *testing.T) terminal {
	s := terminal{t, map[string]string{"HASP_DATA": t.TempDir()}}
	if address := storetest.Prepare(t, s.env["HASP_DATA"]); store.IsPostgres(address) {
		s.env["HASP_DATABASE"] = address
	}
	return s
}

// hasp checks the exit status, and that the phrases are in the output on success or the errors on failure.
func (s terminal) hasp(stdin string, status int, line string, phrases ...string) string {
	s.Helper()
	var stdout, stderr strings.Builder
	got := run(s.Context(), strings.Fields(line), console{strings.NewReader(stdin), &stdout, &stderr, func(name string) string { return s.env[name] }})
	said := stdout.String()
	if got != 0 {
		said = stderr.String()
	}
	if got != status {
		s.Fatalf("%s exited %d: %s", line, got, said)
	}
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			s.Errorf("%s did not say %q:\n%s", line, phrase, said)
		}
	}
	return said
}

// inspect reads what the commands have stored.
func (s terminal) inspect(fn func(*store.Tx) error) {
	s.Helper()
	a, err := app.Open(s.Context(), app.Config{DataDir: s.env["HASP_DATA"], Database: s.env["HASP_DATABASE"]})
	if err != nil {
		s.Fatal(err)
	}
	defer a.Close()
	if err := a.DB.Read(s.Context(), fn); err != nil {
		s.Fatal(err)
	}
}

func TestNoDataFolderIsMadeInVain(t *testing.T) {
	s := terminal{t, map[string]string{"HASP_DATA": filepath.Join(t.TempDir(), "unmade")}}
	s.hasp("", 0, "version", "hasp ")
	s.hasp("", 0, "", "Usage: hasp", "serve")
	s.hasp("", 0, "user add --help", "--limit-to")
	s.hasp(`{"units":[{"name":"A1","has_unit_lock":true}]}`, 0, "decide", `"access_state":"vacant"`)
	s.hasp("\n{", 1, "decide", "line 2")
	s.hasp("", 2, "unlock", "unexpected argument")
	s.hasp("", 2, "serve --trusted-proxy gateway", "not an address")
	s.hasp("", 1, "serve --url hasp.example.test", "must be like https://")
	s.hasp("", 1, "serve --database hasp.db", "postgres://")
	for _, line := range []string{
		"check", "export", "import -", "location add Wharf", "token add Gate --scopes units:read",
		"user add sam@example.test --role admin", "user reset sam@example.test",
	} {
		s.hasp("", 1, line, "there is no database", "--data")
	}
	if _, err := os.Stat(s.env["HASP_DATA"]); err == nil {
		t.Error("the data folder was made")
	}
}

func TestAddCompaniesAndLocations(t *testing.T) {
	s := newTerminal(t)
	s.hasp("", 1, "location add Wharf", "no company yet")
	harbor := strings.TrimSpace(s.hasp("", 0, "company add Harbor"))
	s.hasp("", 1, "company add HARBOR", "already a company")
	s.hasp("", 1, "location add Wharf --policy grace=5", "not a policy setting", "grace_period_days")
	s.env["HASP_TIMEZONE"] = "Europe/London"
	wharf := s.hasp("", 0, "location add Wharf --country gb --gate Front --policy grace_period_days=5 --policy blanket_delinquency=true")

	s.hasp("", 0, "company add Rival")
	s.hasp("", 1, "location add Hill", "more than one company", "--company")
	s.hasp("", 0, "--company harbor location add Hill")
	s.hasp("", 1, "location add hill --company "+harbor, "already a location")

	s.inspect(func(tx *store.Tx) error {
		l, err := tx.Location(domain.Everything, strings.TrimSpace(wharf))
		if err != nil {
			return err
		}
		if p := l.Policy; l.Country != "GB" || p.Zone.String() != "Europe/London" || p.GraceDays != 5 || !p.BlanketDelinquency {
			t.Errorf("stored %+v", l)
		}
		zones, err := tx.Zones(l.ID)
		if len(zones) != 1 || !zones[0].IsDefault || !zones[0].Gated {
			t.Errorf("its zones are %+v", zones)
		}
		return err
	})
}

func TestAddAndResetUsers(t *testing.T) {
	s := newTerminal(t)
	s.hasp("", 0, "company add Harbor")
	s.hasp("", 0, "location add Wharf")
	s.hasp("", 1, "user add sam@example.test --role staff", "HASP_PASSWORD")
	s.hasp("", 2, "user add sam@example.test --role owner", "must be one of")
	s.hasp("a piped password\n", 0, "user add Sam@example.test --role staff --limit-to wharf")
	s.env["HASP_PASSWORD"] = "from the environment"
	s.hasp("", 1, "user add ada@example.test --role staff --location Hill", `No location is called "Hill"`)
	s.hasp("", 0, "user add help@example.test --role support")
	s.hasp("", 1, "user reset ada@example.test", "Nobody has")
	s.hasp("", 0, "user reset SAM@example.test", "password is changed")
	s.hasp("", 1, "user deactivate ada@example.test", "Nobody has")
	s.hasp("", 0, "user deactivate help@example.test", "deactivated")
	s.hasp("", 0, "user deactivate sam@example.test", "deactivated")
	s.hasp("", 0, "user reactivate sam@example.test", "sign in again")

	s.inspect(func(tx *store.Tx) error {
		for email, everywhere := range map[string]bool{"sam@example.test": false, "help@example.test": true} {
			u, err := tx.UserByEmail(email)
			if err != nil {
				return err
			}
			if scope := u.Scope(); scope.EveryCompany != everywhere || scope.Limited == everywhere || u.DeactivatedAt.IsZero() == everywhere ||
				!strings.HasPrefix(u.PasswordHash, "$argon2id$v=19$m=19456,t=2,p=1$") {
				t.Errorf("stored %+v", u)
			}
		}
		return nil
	})
}

func TestServePrintsASetupLinkAndStopsCleanly(t *testing.T) {
	s := newTerminal(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- run(ctx, []string{"serve", "--listen", "127.0.0.1:0"}, console{nil, stdout, t.Output(), func(name string) string { return s.env[name] }})
	}()
	var link string
	for lines := bufio.NewScanner(printed); !strings.Contains(link, "/setup") && lines.Scan(); {
		link = strings.TrimSpace(lines.Text())
	}
	expect := func(url string, want int) {
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s answered %d, want %d", url, response.StatusCode, want)
		}
	}
	base, _, _ := strings.Cut(link, "/setup")
	expect(base+"/healthz", http.StatusOK)
	expect(link, http.StatusOK)
	s.hasp("a piped password\n", 0, "user add help@example.test --role support")
	expect(link, http.StatusNotFound)

	stop()
	if got := <-status; got != 0 {
		t.Errorf("serve exited %d", got)
	}
}
