package app

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hasp/internal/base/crypt"
	"hasp/internal/store"
)

// KeyFileName is the name of the secret key's file in a data folder.
const KeyFileName = "secret.key"

// keyCheckSetting holds a value derived from the key, by which the database recognises it.
const keyCheckSetting = "secret_key_check"

// loadKey returns the database's secret key. A database that has none yet takes the one given, or a new one.
func loadKey(ctx context.Context, db *store.DB, config Config) (crypt.Key, error) {
	// Only the first time needs a write, which would make a command wait for whatever the server is writing.
	var known bool
	key, err := store.Reading(ctx, db, func(tx *store.Tx) (key crypt.Key, err error) {
		key, known, err = fittingKey(tx, config)
		return key, err
	})
	if known {
		return key, err
	}
	return store.Writing(ctx, db, func(tx *store.Tx) (key crypt.Key, err error) {
		if err := tx.AdvisoryLock(keyCheckSetting); err != nil {
			return key, err
		}
		key, known, err := fittingKey(tx, config)
		if err != nil || known {
			return key, err
		}
		if key == (crypt.Key{}) && config.SecretKey == "" {
			if key, err = makeKey(filepath.Join(config.DataDir, KeyFileName)); err != nil {
				return key, fmt.Errorf("make the secret key: %w", err)
			}
		}
		return key, tx.SetSetting(keyCheckSetting, checkOf(key))
	})
}

// fittingKey returns the key at hand, unless the database knows another. With none on either side it returns the zero Key.
func fittingKey(tx *store.Tx, config Config) (key crypt.Key, known bool, err error) {
	stored, err := tx.Setting(keyCheckSetting)
	if err != nil {
		return key, false, err
	}
	known = stored != ""
	path := filepath.Join(config.DataDir, KeyFileName)
	key, source, err := readKey(config.SecretKey, path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && known:
		return key, known, fmt.Errorf("this database's secret key is missing: restore %s, or set HASP_SECRET_KEY", path)
	case err != nil && !missing:
		return key, known, fmt.Errorf("%s: %w", source, err)
	case known && stored != checkOf(key):
		return key, known, fmt.Errorf("the secret key in %s is not the one that this database was made with", source)
	}
	return key, known, nil
}

func checkOf(key crypt.Key) string { return hex.EncodeToString(key.Derive("key check")) }

func readKey(given, path string) (key crypt.Key, source string, err error) {
	if given != "" {
		key, err = crypt.ParseKey(given)
		return key, "HASP_SECRET_KEY", err
	}
	digits, err := os.ReadFile(path)
	if err == nil {
		key, err = crypt.ParseKey(string(digits))
	}
	return key, path, err
}

// makeKey has the key on disk before the database comes to depend on it.
func makeKey(path string) (crypt.Key, error) {
	key := crypt.NewKey()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return key, err
	}
	_, err = fmt.Fprintln(file, hex.EncodeToString(key[:]))
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(path)
	}
	return key, err
}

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
