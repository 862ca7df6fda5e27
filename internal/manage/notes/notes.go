// Package notes keeps what the team writes down about tenants and units. A note changes no decision.
package notes

import (
	"cmp"
	"context"
	"strings"

	"hasp/internal/ops/jobs/jobargs"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxPromiseDays is how far off a promise to pay may be.
const MaxPromiseDays = 90

// Service writes and reads notes on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Draft is a note as it is typed. It names a unit or a tenant, by ULID.
type Draft struct {
	Unit, Tenant string // with both, the tenant whom the writer took to be the unit's
	Kind         domain.NoteKind
	Body         string
	PromisedBy   civil.Date
}

// Write records a note. Every role may.
func (s *Service) Write(ctx context.Context, actor permission.Actor, d Draft) error {
	return permission.Write(ctx, s.db, actor, permission.Read, func(tx *store.Tx) error {
		note := domain.Note{Kind: d.Kind, PromisedBy: d.PromisedBy, AuthorID: actor.Author.UserID, AuthorName: actor.Author.Name}
		at, err := d.attach(tx, actor.Scope, &note)
		if err != nil {
			return err
		}
		var problems fault.Fields
		if note.Body = paragraphs(&problems, "body", d.Body); strings.TrimSpace(d.Body) == "" && d.Kind != domain.CallNote {
			problems.Add("body", "Write the note.")
		}
		if !d.PromisedBy.IsZero() {
			if ahead := d.PromisedBy.DaysSince(civil.Of(tx.Now, at.Policy.Zone)); ahead < 0 || ahead > MaxPromiseDays {
				problems.Add("promised_by", "Choose today, or one of the next %d days.", MaxPromiseDays)
			}
		}
		if err := problems.Err(); err != nil {
			return err
		}
		if err := tx.InsertNote(&note); err != nil {
			return err
		}
		if err := tx.BumpRevision(at.ID); err != nil || !note.Waiting() {
			return err
		}
		return alertManagers(tx, actor.Scope, note.ULID)
	})
}

func alertManagers(tx *store.Tx, scope domain.Scope, ulid string) error {
	n, err := tx.Note(scope, ulid)
	if err != nil {
		return err
	}
	return tx.Enqueue(jobargs.ManagerRequest{
		Location: int64(n.LocationID), User: int64(n.AuthorID), Author: n.AuthorName,
		Subject: cmp.Or(n.UnitName, n.Tenant.Label()), Text: n.Body, Path: "/notes/" + ulid + "/answer",
	})
}

// attach says what the note is about, and returns where that is.
func (d Draft) attach(tx *store.Tx, scope domain.Scope, note *domain.Note) (at domain.Location, err error) {
	if d.Tenant != "" {
		tenant, err := tx.TenantForUpdate(scope, d.Tenant)
		if err == nil {
			tenant, err = tx.TenantKept(tenant)
		}
		if err != nil {
			return at, err
		}
		note.CompanyID, note.LocationID, note.TenantID = tenant.CompanyID, tenant.LocationID, tenant.ID
	}
	if d.Unit == "" {
		return tx.LocationByID(note.LocationID)
	}
	unit, at, err := tx.UnitForUpdate(scope, d.Unit)
	switch {
	case err != nil:
		return at, err
	case d.Tenant == "":
		note.TenantID = unit.TenantID
	case note.LocationID != at.ID:
		return at, fault.Missing("tenant")
	}
	if d.Kind == domain.CallNote && note.TenantID == 0 {
		return at, fault.New(fault.Conflict, "%s has no tenant to call.", unit.Name)
	}
	note.CompanyID, note.LocationID, note.UnitID = unit.CompanyID, at.ID, unit.ID
	return at, nil
}

// paragraphs tidies typed text, and keeps its line breaks.
func paragraphs(problems *fault.Fields, field, typed string) string {
	if _, err := text.Line(typed, domain.MaxNoteBody); err != nil {
		problems.Check(field, err)
		return ""
	}
	var lines []string
	for line := range strings.Lines(typed) {
		if line = text.Tidy(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Answer closes a note that needs a manager.
func (s *Service) Answer(ctx context.Context, actor permission.Actor, ulid, answer string) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		note, err := tx.Note(actor.Scope, ulid)
		if err == nil {
			err = tx.LockLocation(note.LocationID)
		}
		if err == nil {
			note, err = tx.Note(actor.Scope, ulid)
		}
		switch {
		case err != nil:
			return err
		case note.Kind != domain.RequestNote:
			return fault.New(fault.Conflict, "This note does not ask for a manager.")
		case !note.Waiting():
			return fault.New(fault.Conflict, "%s has already answered: “%s” To say more, add a note.", note.AnswererName, note.Answer)
		}
		var problems fault.Fields
		if note.Answer = paragraphs(&problems, "answer", answer); strings.TrimSpace(answer) == "" {
			problems.Add("answer", "Say what was decided, for whoever takes the next call.")
		}
		if err := problems.Err(); err != nil {
			return err
		}
		note.AnswererName = actor.Author.Name
		if err := tx.AnswerNote(&note.Note); err != nil {
			return err
		}
		return tx.BumpRevision(note.LocationID)
	})
}
