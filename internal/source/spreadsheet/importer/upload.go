package importer

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/store"
)

// An upload holds tenants' details, so it is not kept for long.
const (
	uploadLife        = 24 * time.Hour
	uploadsAtLocation = 10
)

// Upload is a file that waits between the steps of the import page.
type Upload struct {
	ULID    string
	Request         // with no Content once it is imported
	Result  *Totals // set once it is imported

	id store.UploadID
}

// Upload keeps a file for the steps that follow. A file that is no spreadsheet is refused at once.
func (s *Service) Upload(ctx context.Context, actor permission.Actor, at domain.Location, fileName string, content []byte) (ulid string, err error) {
	req := Request{Location: at, FileName: tidyFileName(fileName), Content: content}
	if req.Mapping, err = s.startingMapping(ctx, at, content); err != nil {
		return "", err
	}
	if _, err := s.ReadRoll(actor, req); err != nil {
		return "", err
	}
	upload := store.Upload{CompanyID: at.CompanyID, LocationID: at.ID, FileName: req.FileName, Mapping: encode(req.Mapping)}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.KeepLatestUploads(at.ID, uploadsAtLocation-1); err != nil {
			return err
		}
		return tx.InsertUpload(&upload, content)
	})
	return upload.ULID, err
}

// startingMapping lets someone who mends a file and uploads it again keep the corrections that they had made.
func (s *Service) startingMapping(ctx context.Context, at domain.Location, content []byte) (rentroll.Mapping, error) {
	pending, err := store.Reading(ctx, s.db, func(tx *store.Tx) (string, error) { return tx.PendingMapping(at.ID) })
	if err != nil {
		return rentroll.Mapping{}, err
	}
	if pending == "" || pending == encode(rentroll.Mapping{}) {
		return s.RememberedMapping(ctx, at, content)
	}
	return carriedOver(pending, content)
}

// DeleteExpired drops the uploads that are past their time.
func (s *Service) DeleteExpired(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.PruneUploads(tx.Now.Add(-uploadLife)) })
}

// tidyFileName drops the folders that some browsers send, and whatever cannot be stored.
func tidyFileName(name string) string {
	tidy, _ := text.Line(path.Base("/"+strings.ReplaceAll(name, `\`, "/")), text.MaxLength)
	return cmp.Or(strings.Trim(tidy, "/"), "a spreadsheet")
}

// Open returns an upload, with its file.
func (s *Service) Open(ctx context.Context, actor permission.Actor, ulid string) (Upload, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (Upload, error) {
		row, err := tx.Upload(actor.Scope, ulid, tx.Now.Add(-uploadLife))
		if err != nil {
			return Upload{}, err
		}
		upload := Upload{ULID: ulid, Request: Request{FileName: row.FileName}, id: row.ID}
		if upload.Location, err = tx.LocationByID(row.LocationID); err != nil {
			return Upload{}, err
		}
		if row.Result != "" {
			totals, err := decode[Totals](row.Result)
			upload.Result = &totals
			return upload, err
		}
		if upload.Mapping, err = decode[rentroll.Mapping](row.Mapping); err != nil {
			return Upload{}, err
		}
		if upload.Answers, err = decode[Answers](row.Answers); err != nil {
			return Upload{}, err
		}
		upload.Content, err = tx.UploadContent(row.ID)
		return upload, err
	})
}

// Remap saves how an opened upload is to be read.
func (s *Service) Remap(ctx context.Context, upload Upload, mapping rentroll.Mapping) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.SetUploadMapping(upload.id, encode(mapping)) })
}

// Answer saves who an opened upload's rows are taken to be.
func (s *Service) Answer(ctx context.Context, upload Upload, answers Answers) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.SetUploadAnswers(upload.id, encode(answers)) })
}

// Discard drops an opened upload.
func (s *Service) Discard(ctx context.Context, upload Upload) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteUpload(upload.id) })
}
