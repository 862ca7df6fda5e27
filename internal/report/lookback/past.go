// Package lookback rebuilds past decisions from history, with the facts and policy of their time.
package lookback

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/store"
)

// Service reads the past of subjects that the caller has already been allowed to load.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Subject is a unit, or a tenant with whichever units they held at the time.
type Subject struct {
	store.HistoryOwner
	Location domain.Location
	Shown    domain.Page // of the units; the zero Page is all of them
}

// Past is how things stood at one instant.
type Past struct {
	At        time.Time
	Policy    domain.PolicyVersion // zero before the location existed
	Units     int                  // on all pages of Decisions
	Decisions []Decision           // none if the unit did not exist, or the tenant held none
	Keys      []domain.KeyChange   // those that the tenant then held
	KeysKnown bool                 // their keys had begun to be recorded
}

// Decision is one unit at a past instant, as the engine decides it from what was known then.
type Decision struct {
	Household domain.Household
	Trace     access.Trace
	Entry     domain.HistoryEntry // the unit's latest by then
}

// Late reports whether the stored decision was then still an older one, as it is while no server runs.
func (d *Decision) Late() bool {
	return !d.Entry.After.Archived && d.Entry.After.Outcome != d.Trace.Outcome
}

// At returns how a subject stood at a time.
func (s *Service) At(ctx context.Context, subject Subject, at time.Time) (*Past, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Past, error) {
		if at.After(tx.Now) {
			return nil, fault.Field("at", "That time has not come yet. Choose one in the past.")
		}
		policies, err := tx.PolicyHistory(subject.Location.ID)
		if err != nil {
			return nil, err
		}
		past, err := rebuild(tx, subject, policies, at)
		if err != nil {
			return nil, err
		}
		return past, past.loadKeys(tx, subject)
	})
}

func rebuild(tx *store.Tx, subject Subject, policies []domain.PolicyVersion, at time.Time) (*Past, error) {
	past := &Past{At: at}
	for _, version := range policies {
		if !version.At.After(at) {
			past.Policy = version
		}
	}
	if past.Policy.At.IsZero() {
		return past, nil
	}
	then, err := unitsThen(tx, subject.HistoryOwner, at)
	if err != nil {
		return nil, err
	}
	location := subject.Location
	location.Policy = past.Policy.Policy
	households, places := map[domain.TenantID][]domain.Unit{}, map[domain.UnitID]int{}
	for _, u := range then {
		if u.TenantID != 0 && !u.entry.After.Archived {
			places[u.ID] = len(households[u.TenantID])
			households[u.TenantID] = append(households[u.TenantID], u.Unit)
		}
	}
	then = slices.DeleteFunc(then, func(u pastUnit) bool { return subject.Unit != 0 && u.ID != subject.Unit })
	past.Units = len(then)
	from, to := subject.Shown.Bounds(past.Units)
	for _, u := range then[from:to] {
		place, among := places[u.ID]
		h := domain.Household{Location: location, Units: households[u.TenantID], Subject: place}
		if !among {
			h.Units = append([]domain.Unit{u.Unit}, h.Units...)
		}
		past.Decisions = append(past.Decisions, Decision{h, h.Trace(at), u.entry})
	}
	return past, nil
}

// pastUnit is a unit as its history had it.
type pastUnit struct {
	domain.Unit
	entry   domain.HistoryEntry
	sortKey string
}

// unitsThen returns a tenant's units at a time, or a unit with the others that its tenant then held, in natural order.
func unitsThen(tx *store.Tx, owner store.HistoryOwner, at time.Time) ([]pastUnit, error) {
	if owner.Unit != 0 {
		u, err := unitThen(tx, owner.Unit, at)
		switch {
		case fault.Is(err, fault.NotFound):
			return nil, nil
		case err != nil || u.TenantID == 0:
			return []pastUnit{u}, err
		}
		owner.Records = []domain.TenantID{u.TenantID}
	}
	ids, err := tx.UnitsEverHeld(owner.Records, at)
	if err != nil {
		return nil, err
	}
	var held []pastUnit
	for _, id := range ids {
		u, err := unitThen(tx, id, at)
		if err != nil {
			return nil, err
		}
		if slices.Contains(owner.Records, cmp.Or(u.TenantID, u.LapsedTenantID)) {
			held = append(held, u)
		}
	}
	slices.SortFunc(held, func(a, b pastUnit) int { return cmp.Or(cmp.Compare(a.sortKey, b.sortKey), cmp.Compare(a.ID, b.ID)) })
	return held, nil
}

func unitThen(tx *store.Tx, id domain.UnitID, at time.Time) (pastUnit, error) {
	entry, err := tx.HistoryAsOf(id, at)
	if err != nil {
		return pastUnit{}, err
	}
	now, err := tx.UnitByID(id)
	return pastUnit{domain.Unit{ID: id, ULID: now.ULID, UnitState: entry.After.UnitState}, entry, text.SortKey(entry.After.Name)}, err
}
