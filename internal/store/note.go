package store

import (
	"time"

	"hasp/internal/domain"
)

var noteTable = tableOf("notes", func(n *domain.Note) row {
	return row{
		{"id", &n.ID}, {"ulid", &n.ULID}, {"company_id", &n.CompanyID}, {"location_id", &n.LocationID}, {"unit_id", &n.UnitID},
		{"tenant_id", &n.TenantID}, {"kind", &n.Kind}, {"body", &n.Body}, {"promised_by", &n.PromisedBy}, {"author_id", &n.AuthorID},
		{"author_name", &n.AuthorName}, {"written_at", &n.WrittenAt}, {"answer", &n.Answer}, {"answerer_name", &n.AnswererName},
		{"answered_at", &n.AnsweredAt},
	}
})

var selectListedNotes = `SELECT ` + noteTable.of("n") + `, l.ulid, l.name, l.country, l.timezone, u.ulid, u.name,
		t.ulid, t.external_id, t.first_name, t.last_name
	FROM notes n JOIN locations l ON l.id = n.location_id LEFT JOIN units u ON u.id = n.unit_id LEFT JOIN tenants t ON t.id = n.tenant_id`

func listedNoteFields(n *domain.ListedNote) []any {
	return append(noteTable.fields(&n.Note), &n.Place.ULID, &n.Place.Name, &n.Place.Country, timezone{&n.Place.Zone},
		optional(&n.UnitULID), optional(&n.UnitName),
		optional(&n.Tenant.ULID), optional(&n.Tenant.ExternalID), optional(&n.Tenant.FirstName), optional(&n.Tenant.LastName))
}

const noteWaiting = `n.kind = 'request' AND n.answered_at IS NULL`

// InsertNote records a note at the transaction's time, and sets its ids.
func (tx *Tx) InsertNote(n *domain.Note) error {
	n.ULID, n.WrittenAt = NewULID(tx.Now), tx.Now
	return noteTable.insert(tx, n)
}

// AnswerNote saves a note's answer.
func (tx *Tx) AnswerNote(n *domain.Note) error {
	n.AnsweredAt = tx.Now
	return update(tx, "notes", n.ID, noteTable.row(n).only("answer", "answerer_name", "answered_at"))
}

// Note returns the note with that ULID.
func (tx *Tx) Note(scope domain.Scope, ulid string) (domain.ListedNote, error) {
	c := within(scope, "n.company_id", "n.location_id").add("n.ulid = ?", ulid)
	return one(tx, "note", listedNoteFields, selectListedNotes+c.where(), c.args...)
}

// Notes returns a page of the notes on a unit or on any of a tenant's records, and whether there are more.
// Those that wait for a manager come first, and then the newest.
func (tx *Tx) Notes(unit domain.UnitID, records []domain.TenantID, page domain.Page) (notes []domain.ListedNote, more bool, err error) {
	c := new(conditions)
	oneOf(c, "tenant_id", records)
	query := selectListedNotes + ` WHERE n.id IN (SELECT id FROM notes` + c.where() + ` UNION SELECT id FROM notes WHERE unit_id = ` + c.bind(unit) + `)
		ORDER BY (` + noteWaiting + `) DESC, n.id DESC` + c.limitFrom((page.Number-1)*page.Size, page.Size+1)
	notes, err = list(tx, listedNoteFields, query, c.args...)
	return notes[:min(len(notes), page.Size)], len(notes) > page.Size, err
}

// NotesWaiting returns a location's notes that need a manager, oldest first.
func (tx *Tx) NotesWaiting(location domain.LocationID) ([]domain.Note, error) {
	return list(tx, noteTable.fields, noteTable.selectAs("n")+` WHERE n.location_id = $1 AND `+noteWaiting+` ORDER BY n.id`, location)
}

// LastCallsTo returns the last call to each of the tenants, or to a record merged into theirs, if it was after a time.
func (tx *Tx) LastCallsTo(tenants []domain.TenantID, since time.Time) (map[domain.TenantID]domain.Note, error) {
	c := new(conditions)
	oneOf(c, "id", tenants)
	query := `WITH RECURSIVE records (kept, id) AS (
			SELECT id, id FROM tenants` + c.where() + ` UNION SELECT r.kept, t.id FROM tenants t JOIN records r ON t.merged_into = r.id)
		SELECT ` + noteTable.of("n") + `, r.kept FROM records r JOIN notes n ON n.tenant_id = r.id
		WHERE n.kind = 'call' AND n.written_at > ` + c.bind(since) + ` ORDER BY n.id`
	calls := map[domain.TenantID]domain.Note{}
	var call domain.Note
	var kept domain.TenantID
	err := tx.each(append(noteTable.fields(&call), &kept), func() error {
		calls[kept] = call
		return nil
	}, query, c.args...)
	return calls, err
}
