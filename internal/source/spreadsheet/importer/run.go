package importer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/lease"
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

// Start imports an opened upload in the background, unless some server already is. An import
// is one transaction, so if its server stops, the upload is simply still waiting to be confirmed.
func (s *Service) Start(ctx context.Context, actor permission.Actor, upload Upload, confirmed Confirmation) error {
	claim, err := s.stages.Claim(ctx, upload.ULID, Reading)
	if claim == nil {
		return err
	}
	if err := s.failures.Remove(ctx, upload.ULID); err != nil {
		claim.Release()
		return err
	}
	s.running.Go(func() {
		defer claim.Release()
		err := s.run(actor, upload, confirmed, claim.Update)
		if err == nil {
			return
		}
		failure, refused := fault.As(err)
		if !refused {
			failure = fault.New(fault.Internal, "%s", err)
		}
		// Unless the server is stopping. With no notice, the person is shown the preview again.
		if s.stopping.Err() == nil {
			_ = s.failures.Post(s.stopping, upload.ULID, *failure, uploadLife)
		}
	})
	return nil
}

func (s *Service) run(actor permission.Actor, upload Upload, confirmed Confirmation, reach func(Stage)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("import panicked: %v", cause)
		}
	}()
	_, err = s.commit(s.stopping, actor, upload.Request, confirmed, reach, func(tx *store.Tx, p *Preview) error {
		// The file is gone if another request has imported or discarded it.
		if _, err := tx.UploadContent(upload.id); err != nil {
			return err
		}
		return tx.FinishUpload(upload.id, encode(p.Totals))
	})
	return err
}

// Await waits for an upload's import until patience ends, and returns the stage that it is then at.
// Once it is Idle, the error is why it failed; that is reported only once.
func (s *Service) Await(patience context.Context, actor permission.Actor, ulid string) (Stage, error) {
	ctx := context.WithoutCancel(patience)
	_, err := store.Reading(ctx, s.db, func(tx *store.Tx) (store.Upload, error) {
		return tx.Upload(actor.Scope, ulid, tx.Now.Add(-uploadLife))
	})
	if err != nil {
		return Idle, err
	}
	for {
		stage, err := s.stages.Read(ctx, ulid)
		if err != nil {
			return Idle, err
		}
		if stage == Idle {
			return Idle, s.takeFailure(ctx, ulid)
		}
		select {
		case <-time.After(lease.Poll):
		case <-patience.Done():
			return stage, nil
		}
	}
}

func (s *Service) takeFailure(ctx context.Context, ulid string) error {
	failure, err := s.failures.Read(ctx, ulid)
	if failure.Message == "" {
		return err
	}
	if err := s.failures.Remove(ctx, ulid); err != nil {
		return err
	}
	if failure.Kind == fault.Internal {
		return errors.New(failure.Message)
	}
	return &failure
}

// Stop rolls back this server's imports that are under way, and waits for them.
func (s *Service) Stop() {
	s.stop()
	s.running.Wait()
}
