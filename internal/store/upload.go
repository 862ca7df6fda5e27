package store

import (
	"time"

	"hasp/internal/domain"
)

// UploadID identifies an upload.
type UploadID = domain.ID[Upload]

// Upload is a spreadsheet that someone is about to import, or just has.
type Upload struct {
	ID         domain.ID[Upload]
	ULID       string
	CompanyID  domain.CompanyID
	LocationID domain.LocationID
	FileName   string
	Mapping    string // the importer's JSON
	Answers    string // the importer's JSON, or ""
	Result     string // the importer's JSON, or "" until it is imported
	CreatedAt  time.Time
}

var uploadTable = tableOf("uploads", func(u *Upload) row {
	return row{
		{"id", &u.ID}, {"ulid", &u.ULID}, {"company_id", &u.CompanyID}, {"location_id", &u.LocationID}, {"file_name", &u.FileName},
		{"mapping", &u.Mapping}, {"answers", &u.Answers}, {"result", &u.Result}, {"created_at", &u.CreatedAt},
	}
})

// InsertUpload keeps a file, and sets the upload's ids.
func (tx *Tx) InsertUpload(u *Upload, content []byte) error {
	u.ULID, u.CreatedAt = NewULID(tx.Now), tx.Now
	if err := uploadTable.insert(tx, u); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO upload_files (upload_id, content) VALUES ($1, $2)`, u.ID, tx.db.vault.box.Seal(content))
}

// Upload returns the upload with that ULID, if it was made after a time.
func (tx *Tx) Upload(scope domain.Scope, ulid string, after time.Time) (Upload, error) {
	c := within(scope, "p.company_id", "p.location_id").add("p.ulid = ?", ulid).add("p.created_at > ?", after)
	return one(tx, "upload", uploadTable.fields, uploadTable.selectAs("p")+c.where(), c.args...)
}

// UploadContent returns the file of an upload that has not been imported. It is stored sealed, since it may hold gate codes.
func (tx *Tx) UploadContent(id UploadID) ([]byte, error) {
	stored, err := one(tx, "upload", single[[]byte], `SELECT content FROM upload_files WHERE upload_id = $1`, id)
	if plain, sealErr := tx.db.vault.box.Open(stored); sealErr == nil {
		return plain, nil
	}
	return stored, err // as an earlier version stored it
}

// PendingMapping returns the mapping of a location's latest upload if that has not been imported, or else "".
func (tx *Tx) PendingMapping(location domain.LocationID) (string, error) {
	return scalar[string](tx, `SELECT COALESCE(MAX(mapping), '') FROM uploads
		WHERE result = '' AND id = (SELECT MAX(id) FROM uploads WHERE location_id = $1)`, location)
}

// SetUploadMapping saves how an upload is to be read. Answers about its rows hold only for one reading.
func (tx *Tx) SetUploadMapping(id UploadID, mapping string) error {
	return tx.exec(`UPDATE uploads SET mapping = $1, answers = '' WHERE id = $2 AND mapping <> $1`, mapping, id)
}

// SetUploadAnswers saves who an upload's rows are taken to be.
func (tx *Tx) SetUploadAnswers(id UploadID, answers string) error {
	return tx.exec(`UPDATE uploads SET answers = $1 WHERE id = $2`, answers, id)
}

// FinishUpload records what importing an upload did, and drops its file.
func (tx *Tx) FinishUpload(id UploadID, result string) error {
	// The rows are taken in the order that DeleteUpload takes them, or the two could deadlock.
	if err := tx.exec(`UPDATE uploads SET result = $1 WHERE id = $2`, result, id); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM upload_files WHERE upload_id = $1`, id)
}

// DeleteUpload drops an upload with its file.
func (tx *Tx) DeleteUpload(id UploadID) error {
	return tx.exec(`DELETE FROM uploads WHERE id = $1`, id)
}

// PruneUploads drops every upload made by a time.
func (tx *Tx) PruneUploads(by time.Time) error {
	return tx.exec(`DELETE FROM uploads WHERE created_at <= $1`, by)
}

// KeepLatestUploads drops all but a location's latest few uploads.
func (tx *Tx) KeepLatestUploads(location domain.LocationID, keep int) error {
	c := new(conditions).add("location_id = ?", location)
	latest := `SELECT id FROM uploads` + c.where() + ` ORDER BY id DESC` + c.limit(domain.Page{Size: keep})
	return tx.exec(`DELETE FROM uploads`+c.where()+` AND id NOT IN (`+latest+`)`, c.args...)
}

// ImportMapping returns how a location's last spreadsheet was read, as the importer's JSON, or "".
func (tx *Tx) ImportMapping(location domain.LocationID) (string, error) {
	return scalar[string](tx, `SELECT COALESCE(MAX(mapping), '') FROM import_mappings WHERE location_id = $1`, location)
}

// SetImportMapping remembers how a location's spreadsheets are read.
func (tx *Tx) SetImportMapping(location domain.LocationID, mapping string) error {
	return tx.exec(`INSERT INTO import_mappings (location_id, mapping) VALUES ($1, $2)
		ON CONFLICT (location_id) DO UPDATE SET mapping = excluded.mapping`, location, mapping)
}
