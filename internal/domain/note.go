package domain

import (
	"time"

	"hasp/internal/base/civil"
)

// NoteKind says what a note is for.
type NoteKind string

// The kinds of note.
const (
	PlainNote   NoteKind = "note"
	RequestNote NoteKind = "request" // it needs a manager
	CallNote    NoteKind = "call"    // the tenant was called
)

// MaxNoteBody is the most characters that a note or its answer may have.
const MaxNoteBody = 2000

// Note is something that one of the team wrote down about a tenant or a unit. It is never edited.
type Note struct {
	ID         ID[Note]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	UnitID     UnitID   // zero on a note about a tenant
	TenantID   TenantID // on a note about a unit, its tenant at the time
	Kind       NoteKind
	Body       string
	PromisedBy civil.Date // when the tenant said that they would pay
	AuthorID   UserID
	AuthorName string
	WrittenAt  time.Time

	Answer       string
	AnswererName string
	AnsweredAt   time.Time
}

// Waiting reports whether the note needs a manager, and none has answered.
func (n Note) Waiting() bool { return n.Kind == RequestNote && n.AnsweredAt.IsZero() }

// ListedNote is a note with the names of what it is about.
type ListedNote struct {
	Note
	Place              Place
	UnitULID, UnitName string
	Tenant             Tenant // its ULID, external id and names
}
