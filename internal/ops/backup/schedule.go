package backup

import (
	"context"
	"time"
)

// CheckEvery is how often a server should call Schedule.Run.
const CheckEvery = time.Minute

// maxRetry spares a disk that is too full from being filled again every minute.
const maxRetry = time.Hour

// Schedule adds to a series at intervals. It goes by the files, so restarts neither skip a backup nor add one.
type Schedule struct {
	Series
	Database string
	Every    time.Duration

	retryAt time.Time
}

// Run makes a backup if one is due, and returns its name.
func (s *Schedule) Run(ctx context.Context, now time.Time) (file string, err error) {
	latest, err := s.Latest(now)
	if err != nil || now.Sub(latest) < s.Every || now.Before(s.retryAt) {
		return "", err
	}
	if file, err = s.Add(ctx, s.Database, now); err != nil {
		s.retryAt = now.Add(min(s.Every, maxRetry))
	}
	return file, err
}
