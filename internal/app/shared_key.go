package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// requireSharedKey keeps a server on PostgreSQL from making a key of its own, which no other server would have.
func (c *Config) requireSharedKey() error {
	if c.Database == "" || c.SecretKey != "" {
		return nil
	}
	path := filepath.Join(c.DataDir, KeyFileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the secret key is missing: give every server and command on PostgreSQL the same one, "+
			"in HASP_SECRET_KEY or %s (for a new install, make one with: openssl rand -hex 32)", path)
	}
	return nil
}
