package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const stampLayout = "20060102T150405Z"

func stamp(t time.Time) string { return t.UTC().Format(stampLayout) }

// Series is the backups in a folder that are named NAME-TIME.db. It touches no other file there.
type Series struct {
	Dir, Name string
	Keep      int
}

// Add backs a database up, and then removes all but the newest few.
func (s Series) Add(ctx context.Context, database string, now time.Time) (file string, err error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return "", err
	}
	earlier, abandoned, err := s.list()
	if err != nil {
		return "", err
	}
	for _, partial := range abandoned {
		discard(partial)
	}
	file = s.fileAt(now)
	if err := Write(ctx, database, file); err != nil {
		return "", err
	}
	for _, at := range earlier[:max(0, len(earlier)+1-max(s.Keep, 1))] {
		err = errors.Join(err, os.Remove(s.fileAt(at)))
	}
	return file, err
}

// Latest returns when the newest backup was made, or the zero time. One dated after now is a wrong clock's, and is ignored.
func (s Series) Latest(now time.Time) (latest time.Time, err error) {
	made, _, err := s.list()
	for _, at := range made {
		if !at.After(now) {
			latest = at
		}
	}
	return latest, err
}

func (s Series) fileAt(t time.Time) string { return filepath.Join(s.Dir, s.Name+"-"+stamp(t)+".db") }

// list returns the times of the backups, oldest first, and the files of any that a crash cut short.
func (s Series) list() (made []time.Time, abandoned []string, err error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), s.Name+"-")
		when, suffix, _ := strings.Cut(rest, ".")
		at, unreadable := time.Parse(stampLayout, when)
		switch {
		case !ours || unreadable != nil:
		case suffix == "db":
			made = append(made, at)
		case strings.HasSuffix(suffix, partialSuffix):
			abandoned = append(abandoned, filepath.Join(s.Dir, entry.Name()))
		}
	}
	return made, abandoned, err
}
