// Package importer brings a rent roll into a location. It matches the roll's rows to
// units and tenants, and hands the apply line one batch, whose plan is the preview.
package importer

import (
	"context"
	"encoding/json"
	"fmt"

	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/locksmith"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/lease"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
	"hasp/internal/store"
)

// Stable codes of the refusals to import.
const (
	CodeProblems      = "import_has_problems"
	CodeTenantChanges = "tenant_changes_unconfirmed"
	CodeStale         = "stale_preview"
)

// Service imports spreadsheets.
type Service struct {
	db    *store.DB
	locks locksmith.Locksmith

	// Both are by the upload's ULID.
	stages   lease.Board[Stage]
	failures lease.Board[fault.Error]
}

// New returns the service, and has the runner work its jobs.
func New(db *store.DB, key crypt.Key, runner *jobs.Runner) *Service {
	s := &Service{
		db: db, locks: locksmith.New(key),
		stages: lease.NewBoard[Stage](db, key, "import stages"), failures: lease.NewBoard[fault.Error](db, key, "import failures"),
	}
	jobs.Handle(runner, s.work)
	return s
}

// Request is a file, where it is to go, and how to read it.
type Request struct {
	Location domain.Location
	FileName string
	Content  []byte
	Mapping  rentroll.Mapping
	Answers  Answers
}

// Confirmation is what a person agreed to.
type Confirmation struct {
	ReplaceTenants bool
	Digest         string // of the preview that they saw, if they saw one
}

// RememberedMapping returns the corrections with which the location's last file was imported, as far as they hold for this one.
func (s *Service) RememberedMapping(ctx context.Context, at domain.Location, content []byte) (rentroll.Mapping, error) {
	stored, err := store.Reading(ctx, s.db, func(tx *store.Tx) (string, error) { return tx.ImportMapping(at.ID) })
	if err != nil {
		return rentroll.Mapping{}, err
	}
	return carriedOver(stored, content)
}

// carriedOver returns what is left of an earlier file's mapping for another. An export needs none, and any could misread it.
func carriedOver(stored string, content []byte) (rentroll.Mapping, error) {
	mapping, err := decode[rentroll.Mapping](stored)
	if mapping = mapping.Lasting(); err != nil || encode(mapping) == encode(rentroll.Mapping{}) {
		return mapping, err
	}
	file, err := sheet.Parse(content)
	if err != nil || rentroll.IsExport(file) {
		return rentroll.Mapping{}, err
	}
	return mapping, nil
}

// ReadRoll reads a file without comparing it to the location's units.
func (s *Service) ReadRoll(actor permission.Actor, req Request) (*rentroll.Roll, error) {
	if err := actor.Require(permission.Manage); err != nil {
		return nil, err
	}
	if !actor.Scope.Includes(req.Location.CompanyID, req.Location.ID) {
		return nil, fault.Missing("location")
	}
	file, err := sheet.Parse(req.Content)
	if err != nil {
		return nil, err
	}
	return rentroll.Read(file, req.Mapping, rentroll.Locale{Country: req.Location.Country, Today: civil.Of(s.db.Now(), req.Location.Policy.Zone)})
}

// Preview returns what importing would do, or the problems that stop it. It changes nothing.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, req Request) (*Preview, error) {
	roll, err := s.ReadRoll(actor, req)
	if err != nil {
		return nil, err
	}
	defer spareMemory(roll)()
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Preview, error) { return s.plan(tx, actor, req, roll, false) })
}

// Import imports a file whole, in one transaction. When it refuses with one
// of this package's codes it also returns the preview, which shows why.
func (s *Service) Import(ctx context.Context, actor permission.Actor, req Request, confirmed Confirmation) (*Preview, error) {
	return s.commit(ctx, actor, req, confirmed, func(Stage) {}, func(*store.Tx, *Preview) error { return nil })
}

// commit is Import that reports each stage, and lets finish write in the same transaction.
func (s *Service) commit(
	ctx context.Context, actor permission.Actor, req Request, confirmed Confirmation,
	reach func(Stage), finish func(*store.Tx, *Preview) error,
) (preview *Preview, err error) {
	started := s.db.Now()
	roll, err := s.ReadRoll(actor, req)
	if err != nil {
		return nil, err
	}
	defer spareMemory(roll)()
	reach(Comparing)
	err = s.db.WriteBulk(ctx, func(tx *store.Tx) (err error) {
		if preview, err = s.plan(tx, actor, req, roll, true); err != nil {
			return err
		}
		if err := preview.allows(confirmed); err != nil {
			return err
		}
		reach(Saving)
		if err := preview.plan.Commit(tx); err != nil {
			return err
		}
		run := domain.SyncRun{
			LocationID: req.Location.ID, Mechanism: domain.MechanismImport, Trigger: actor.Author.Name,
			Status: domain.RunSucceeded, StartedAt: started, FinishedAt: s.db.Now(), RunCounts: preview.plan.Counts(),
		}
		run.Total, run.Refused = len(roll.Rows)+len(roll.Twice), len(preview.LeftAlone)
		if err := tx.InsertSyncRun(&run); err != nil {
			return err
		}
		if !roll.Export {
			if err := tx.SetImportMapping(req.Location.ID, encode(req.Mapping.Lasting())); err != nil {
				return err
			}
		}
		return finish(tx, preview)
	})
	return preview, err
}

func (p *Preview) allows(confirmed Confirmation) error {
	switch {
	case len(p.Problems) > 0:
		return fault.New(fault.Invalid, "Nothing was imported, because the file has %s.", text.Count(len(p.Problems), "problem")).WithCode(CodeProblems)
	case confirmed.Digest != "" && confirmed.Digest != p.Digest:
		return fault.New(fault.Conflict, "Nothing was imported, because something changed after that preview was made. Check this new one.").WithCode(CodeStale)
	case p.Totals.Replaced > 0 && !confirmed.ReplaceTenants:
		return fault.New(fault.Conflict, "Nothing was imported, because the change of tenant in %s was not confirmed.", text.Count(p.Totals.Replaced, "unit")).WithCode(CodeTenantChanges)
	}
	return nil
}

// stored is what the importer keeps as JSON. None has a part that can fail to encode.
type stored interface {
	rentroll.Mapping | Totals | Answers
}

func encode[T stored](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func decode[T stored](data string) (value T, err error) {
	if data != "" {
		if err = json.Unmarshal([]byte(data), &value); err != nil {
			err = fmt.Errorf("read a stored %T: %w", value, err)
		}
	}
	return value, err
}
