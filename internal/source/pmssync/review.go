package pmssync

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms"
	"hasp/internal/source/preview"
	"hasp/internal/store"
)

// Pairs says what the PMS now calls units that it seems not to list: its name, by the unit's ULID.
type Pairs map[string]string

// Choices are what a manager settles in a preview.
type Choices struct {
	Pairs         Pairs
	SamePerson    map[string]bool // whether the PMS's tenant is the sitting one, by the unit's ULID
	UnsureAreSame bool            // answers all of those at once
	KeepZone      bool            // and not adopt the timezone that the PMS gave
}

// Review is what approving a held fetch, or a new connection's first sweep, would do.
type Review struct {
	Location  domain.Location
	Connector *pms.Connector
	Reads     pms.Reads
	Run       domain.SyncRun
	First     bool           // approving it connects the PMS
	OtherZone *time.Location // the PMS's timezone, if this is the first sweep and the location's differs

	Plan     *apply.Plan
	Losing   []*domain.UnitChange // whose tenant would be shut out, now or by tomorrow
	Tenants  int                  // how many the location has
	Unlisted []domain.Unit        // the PMS has no unit of their name, so they may be paired
	NewNames []string             // what they may be paired with
	Problems fault.Fields         // pairs that were left out, by the unit's ULID

	Questions []preview.Question // the unsure first
	Unclear   []string           // names of the units that are left out, since the PMS did not make clear whether they are rented

	link     *link
	snapshot pms.Snapshot
}

// Review plans a location's held fetch again, against its units as they are now.
func (s *Service) Review(ctx context.Context, actor permission.Actor, locationULID string, choices Choices) (*Review, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Review, error) { return s.review(tx, actor, locationULID, choices) })
}

func (s *Service) review(tx *store.Tx, actor permission.Actor, locationULID string, choices Choices) (*Review, error) {
	l, run, err := s.heldAt(tx, actor, locationULID)
	if err != nil {
		return nil, err
	}
	r := &Review{
		Location: l.location, Connector: l.connector, Reads: l.connector.Reads(l.settings),
		Run: run, First: l.State == domain.ConnectionDraft, link: l,
	}
	data, err := tx.HeldSnapshot(l.ID)
	if err == nil {
		err = json.Unmarshal(data, &r.snapshot)
	}
	if err != nil {
		return nil, err
	}

	batch := l.batchOf(&run, r.snapshot)
	batch.Author, batch.Topic, batch.AlwaysLog, batch.Asked = actor.Author, domain.TopicSource, true, true
	batch.Summary = "Approved a held sync from " + l.connector.Name
	if r.First {
		batch.Connect, batch.Reads, batch.Summary = true, r.Reads.Sweep, "Connected "+l.connector.Name
		if r.OtherZone = otherZone(&l.Connection, l.location, tx.Now); r.OtherZone != nil && !choices.KeepZone {
			policy := l.location.Policy
			policy.Zone = r.OtherZone
			batch.Policy, batch.Summary = fact.Set(policy), batch.Summary+", and took its timezone, "+r.OtherZone.String()
		}
	}
	if r.Plan, err = apply.Preview(tx, batch); err != nil {
		return nil, err
	}
	if err := r.pair(tx, batch, choices.Pairs); err != nil {
		return nil, err
	}
	if err := r.ask(tx, batch, choices); err != nil {
		return nil, err
	}
	stranded := cutOff(r.Plan, tx.Now)
	r.Losing = r.Plan.Where(func(u *domain.UnitChange) bool {
		return u.LosesAccess() || slices.Contains(stranded[u.Before.TenantID], u)
	})
	r.Tenants, err = tx.CountSittingTenants(l.LocationID)
	return r, err
}

func (s *Service) heldAt(tx *store.Tx, actor permission.Actor, locationULID string) (*link, domain.SyncRun, error) {
	l, err := s.linkFor(tx, actor, permission.Manage, locationULID)
	if err != nil {
		return nil, domain.SyncRun{}, err
	}
	held, err := tx.HeldSync(l.ID)
	if err == nil && (held.RunID == 0 || held.Dismissed) {
		err = fault.New(fault.NotFound, "No sync is waiting for a decision here. Someone has decided it, or a later one replaced it.")
	}
	if err != nil {
		return nil, domain.SyncRun{}, err
	}
	run, err := tx.SyncRunByID(held.RunID)
	return l, run, err
}

// pair finds the units that only one side has, and plans again with those that a manager has paired.
func (r *Review) pair(tx *store.Tx, batch apply.Batch, pairs Pairs) error {
	units, err := tx.UnitsAt(r.Location.ID)
	if err != nil || !batch.Roster {
		return err
	}
	listed, created := map[domain.UnitID]bool{}, map[string]*apply.Change{}
	for i, result := range r.Plan.Results {
		switch u := result.Unit; {
		case u == nil && !batch.Changes[i].Listed.Mentioned():
			r.Unclear = append(r.Unclear, batch.Changes[i].Name.Or(""))
		case u == nil:
		case u.Created:
			created[text.Key(u.After.Name)] = &batch.Changes[i]
			r.NewNames = append(r.NewNames, u.After.Name)
		default:
			listed[u.Before.ID] = true
		}
	}
	r.Unlisted = slices.DeleteFunc(units, func(u domain.Unit) bool {
		return listed[u.ID] || u.Archived() || u.Source.Type == domain.Push || slices.Contains(r.Unclear, u.Name)
	})
	slices.SortFunc(r.Unlisted, func(a, b domain.Unit) int { return strings.Compare(text.SortKey(a.Name), text.SortKey(b.Name)) })

	paired := false
	for _, unit := range r.Unlisted {
		name := text.Tidy(pairs[unit.ULID])
		switch change := created[text.Key(name)]; {
		case name == "":
		case change == nil:
			r.Problems.Add(unit.ULID, "%s has no new unit named %s.", r.Connector.Name, name)
		case change.Unit != 0:
			r.Problems.Add(unit.ULID, "%s is already paired with another unit.", name)
		default:
			change.Unit, paired = unit.ID, true
		}
	}
	if paired {
		r.Plan, err = apply.Preview(tx, batch)
	}
	return err
}

// Digest names the fetch and what it would do, so that nobody approves what they did not see.
func (r *Review) Digest() string {
	digest := []byte(r.Run.ULID + r.Plan.Digest() + r.Plan.Location.Policy.Zone.String())
	for _, q := range r.Questions {
		digest = strconv.AppendBool(digest, q.Same)
	}
	return crypt.Hash(string(digest))
}

// Approve applies a held fetch at its original observation time. A first sweep's also connects the PMS.
func (s *Service) Approve(ctx context.Context, actor permission.Actor, locationULID string, choices Choices, digest string) (r *Review, err error) {
	err = s.db.WriteBulk(ctx, func(tx *store.Tx) error {
		if r, err = s.review(tx, actor, locationULID, choices); err != nil {
			return err
		}
		if err := r.Problems.Err(); err != nil {
			return err
		}
		if digest != r.Digest() {
			return fault.New(fault.Conflict, "This is no longer what you were shown. Check it again, and then confirm.")
		}
		if err := r.Plan.Commit(tx); err != nil {
			return err
		}
		l, run := r.link, &r.Run
		l.location = r.Plan.Location
		// A manager has now seen how things stand, so the count of setbacks starts again.
		if err := cmp.Or(tx.EndHeldSync(l.ID, domain.RunSucceeded), tx.ForgetSetbacks(l.ID, store.CutOff), tx.ForgetSetbacks(l.ID, store.DateBlanked)); err != nil {
			return err
		}
		partial := run.RunCounts
		run.Status, run.Notes = domain.RunSucceeded, slices.Concat(r.snapshot.Warnings, []string{"Approved by " + actor.Author.Name + "."})
		setCounts(run, r.Plan)
		run.Created, run.Changed = run.Created+partial.Created, run.Changed+partial.Changed
		if err := tx.UpdateSyncRun(run); err != nil {
			return err
		}
		s.advance(l, run, r.snapshot)
		if r.First {
			l.State, l.SweepDueAt = domain.ConnectionActive, s.timetable(l).sweepAfter(run.StartedAt)
		}
		return s.save(tx, l)
	})
	return r, err
}

// Dismiss drops the changes that a held run has waiting. The sync stays in trouble until a sweep is sound.
func (s *Service) Dismiss(ctx context.Context, actor permission.Actor, locationULID, runULID string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		l, run, err := s.heldAt(tx, actor, locationULID)
		if err != nil {
			return err
		}
		if run.ULID != runULID {
			return fault.New(fault.Conflict, "A later sync has replaced the one that you were shown. Check this one first.")
		}
		if err := tx.DismissHeldSync(l.ID, run.ID); err != nil {
			return err
		}
		return recordActivity(tx, actor, l, "Dismissed a held sync from %s")
	})
}
