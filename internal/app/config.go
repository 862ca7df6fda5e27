package app

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/deliver/message"
	"hasp/internal/identity/account"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
)

// DefaultAPIRate is how many requests each API token may make in a minute.
const DefaultAPIRate = 120_000

// Config says where an install keeps its data and how it is reached. Only DataDir is required.
type Config struct {
	DataDir      string
	Database     string // a postgres:// URL, in place of the SQLite file in DataDir
	SecretKey    string // 64 hex digits, in place of the key file in DataDir
	PublicURL    string // where people reach the server
	Clock        store.Clock
	Logger       *slog.Logger
	APIRate      int          // requests a minute for each API token
	PasswordCost account.Cost // tests lower it
	Sync         pmssync.Config
	Messages     message.Config
	Webhooks     outbound.Options
	Gates        gatesync.Config
	Backups      Backups

	TrustedProxies []netip.Prefix // whose X-Forwarded-For is believed
}

func (c *Config) sqliteFile() string { return filepath.Join(c.DataDir, store.FileName) }

func (c *Config) complete() error {
	c.Backups.Dir = cmp.Or(c.Backups.Dir, filepath.Join(c.DataDir, "backups"))
	if c.Clock == nil {
		c.Clock = time.Now
	}
	if c.APIRate = cmp.Or(c.APIRate, DefaultAPIRate); c.APIRate < 0 {
		return errors.New("the API rate must be at least 1 request a minute")
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if c.Database != "" && !store.IsPostgres(c.Database) {
		return errors.New("the database must be a postgres:// URL; leave it out to use SQLite in the data folder")
	}
	if err := c.requireSharedKey(); err != nil {
		return err
	}
	if c.PublicURL == "" {
		return nil
	}
	u, err := url.Parse(strings.TrimSuffix(c.PublicURL, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.Path+u.RawQuery+u.Fragment != "" {
		return fmt.Errorf("the public URL %q must be like https://hasp.example.com, with no path", c.PublicURL)
	}
	c.PublicURL = u.Scheme + "://" + u.Host
	return nil
}
