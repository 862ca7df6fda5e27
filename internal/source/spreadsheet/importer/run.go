package importer

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobargs"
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

// Start queues the import of an opened upload, unless it is under way.
func (s *Service) Start(ctx context.Context, actor permission.Actor, upload Upload, confirmed Confirmation) error {
	claim, err := s.stages.Claim(ctx, upload.ULID, Reading)
	if claim == nil {
		return err
	}
	defer claim.Release()
	if err := s.failures.Remove(ctx, upload.ULID); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		claim.Leave(Reading, lease.Length) // before the job can start, and finish
		return tx.Enqueue(jobargs.Import{
			Upload: upload.ULID, Company: int64(upload.Location.CompanyID), User: int64(actor.Author.UserID), UserName: actor.Author.Name,
			ReplaceTenants: confirmed.ReplaceTenants, Digest: confirmed.Digest,
		})
	})
}

func (s *Service) work(ctx context.Context, job *river.Job[jobargs.Import]) error {
	claim := s.stages.TakeOver(ctx, job.Args.Upload, Reading)
	defer claim.Release()
	err := s.run(ctx, job.Args, claim.Update)
	if err == nil || ctx.Err() != nil {
		return err
	}
	failure, refused := fault.As(err)
	if !refused {
		failure = fault.New(fault.Internal, "%s", err)
	}
	return s.failures.Post(ctx, job.Args.Upload, *failure, uploadLife)
}

// run is one transaction, so a second attempt finds either nothing done or all of it.
func (s *Service) run(ctx context.Context, job jobargs.Import, reach func(Stage)) error {
	actor := permission.CommandLine(domain.CompanyID(job.Company)) // their rights were checked when they confirmed
	actor.Author = domain.Author{UserID: domain.UserID(job.User), Name: job.UserName}
	upload, err := s.Open(ctx, actor, job.Upload)
	if err != nil || upload.Result != nil {
		return cmp.Or[error](err, fault.Missing("upload"))
	}
	_, err = s.commit(ctx, actor, upload.Request, Confirmation{job.ReplaceTenants, job.Digest}, reach, func(tx *store.Tx, p *Preview) error {
		// The file is gone if another request has imported or discarded it.
		if _, err := tx.UploadContent(upload.id); err != nil {
			return err
		}
		return tx.FinishUpload(upload.id, encode(p.Totals))
	})
	return err
}

// Await waits for an upload's import until the timeout, and returns the stage that it is then at.
// Once it is Idle, the error is why it failed; that is reported only once.
func (s *Service) Await(timeout context.Context, actor permission.Actor, ulid string) (Stage, error) {
	ctx := context.WithoutCancel(timeout)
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
		case <-timeout.Done():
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
