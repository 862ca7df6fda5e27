package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"hasp/internal/auth"
	"hasp/internal/store"
)

// Stage is how far an import has come.
type Stage uint32

// The stages, in order.
const (
	Idle Stage = iota
	Reading
	Comparing
	Saving
)

// run is an import that outlives its request. It is one transaction, so
// if the server stops, the upload is simply still waiting to be confirmed.
type run struct {
	at     store.Location
	stage  atomic.Uint32
	cancel context.CancelFunc
	done   chan struct{}
	err    error // set before done is closed
}

// Start imports an opened upload in the background, unless that is already under way.
func (s *Service) Start(ctx context.Context, actor auth.Actor, upload Upload, confirmed Confirmation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.running[upload.ULID]; r != nil && Stage(r.stage.Load()) != Idle {
		return
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &run{at: upload.Location, cancel: cancel, done: make(chan struct{})}
	reach := func(stage Stage) { r.stage.Store(uint32(stage)) }
	reach(Reading)
	s.running[upload.ULID] = r
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("import panicked: %v", cause)
			}
			if r.err == nil {
				s.forget(upload.ULID, r)
			}
			reach(Idle)
			cancel()
			close(r.done)
		}()
		_, r.err = s.commit(ctx, actor, upload.Request, confirmed, reach, func(tx *store.Tx, p *Preview) error {
			// The file is gone if another request has imported or discarded it.
			if _, err := tx.UploadContent(upload.id); err != nil {
				return err
			}
			return tx.FinishUpload(upload.id, encode(p.Totals))
		})
	}()
}

// Await waits for an upload's import until ctx ends, and returns the stage that it is then at.
// Once it is Idle, the error is why it failed; that is reported only once.
func (s *Service) Await(ctx context.Context, actor auth.Actor, ulid string) (Stage, error) {
	s.mu.Lock()
	r := s.running[ulid]
	s.mu.Unlock()
	if r == nil || !actor.Scope.Includes(r.at.CompanyID, r.at.ID) {
		return Idle, nil
	}
	select {
	case <-r.done:
		s.forget(ulid, r)
		return Idle, r.err
	case <-ctx.Done():
		return max(Reading, Stage(r.stage.Load())), nil
	}
}

// Stop rolls back the imports that are under way, and waits for them.
func (s *Service) Stop() {
	s.mu.Lock()
	runs := slices.Collect(maps.Values(s.running))
	s.mu.Unlock()
	for _, r := range runs {
		r.cancel()
		<-r.done
	}
}

func (s *Service) forget(ulid string, r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[ulid] == r {
		delete(s.running, ulid)
	}
}
