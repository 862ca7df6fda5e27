package app

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A SQLite data folder has two lock files. The system frees them when a process dies, so they never go stale.
const (
	openLock   = "open.lock"   // shared by all who have the database open; a restore needs it alone
	serverLock = "server.lock" // held by the one server, which takes any job that is running at its start for abandoned
)

func shareFolder(dir string) (*flock.Flock, error) {
	return takeLock(dir, openLock, (*flock.Flock).TryRLock, "a backup is being restored into %s: try again when that is done")
}

func lockFolder(dir string) (*flock.Flock, error) {
	return takeLock(dir, openLock, (*flock.Flock).TryLock, "a server or another command is using %s: stop it first")
}

func lockServer(dir string) (*flock.Flock, error) {
	return takeLock(dir, serverLock, (*flock.Flock).TryLock, "another server is using %s: stop it first")
}

func takeLock(dir, name string, try func(*flock.Flock) (bool, error), refusal string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, name))
	if taken, err := try(lock); !taken {
		return nil, cmp.Or(err, fmt.Errorf(refusal, dir))
	}
	return lock, nil
}

// keepLock keeps a lock until the install is closed. PostgreSQL needs none.
func (a *App) keepLock(take func(dir string) (*flock.Flock, error)) error {
	if a.Config.Database != "" {
		return nil
	}
	lock, err := take(a.Config.DataDir)
	if err == nil {
		a.locks = append(a.locks, lock)
	}
	return err
}

func (a *App) releaseLocks() {
	for _, lock := range a.locks {
		lock.Close()
	}
}
