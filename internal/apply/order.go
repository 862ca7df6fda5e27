package apply

import (
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// lastObserved returns when a fact was last heard of, in UTC microseconds.
func (p *planner) lastObserved(u *unitDraft, kind fact.Kind) int64 {
	last := u.observed.Facts[kind]
	if u.After.Source.Type == domain.Pull && p.sweeps(kind) && !p.Location.SweptAt.IsZero() {
		last = max(last, p.Location.SweptAt.UnixMicro())
	}
	return last
}

func (p *planner) sweeps(kind fact.Kind) bool {
	return (p.Location.PullFacts | domain.AlwaysSwept).Has(kind)
}

// isFresh reports whether this batch is at least as new as the last observation of a fact.
func (p *planner) isFresh(u *unitDraft, kind fact.Kind) bool {
	return p.batch.ObservedAt.IsZero() || p.observedAt.UnixMicro() >= p.lastObserved(u, kind)
}

// sweptSince reports whether this is a PMS's update from before its latest whole roster.
func (p *planner) sweptSince() bool {
	return p.batch.Source.Type == domain.Pull && p.observedAt.Before(p.Location.SweptAt)
}

// update is one change on its way into one unit.
type update struct {
	*planner
	unit      *unitDraft
	dropped   fact.Kinds
	scheduled bool // its day has come, so it happens now, whenever the batch was observed

	namesHolder bool         // the change is about the sitting tenant
	displaced   *tenantDraft // or else, who that was
}

// accept reports whether a mentioned fact should be believed, and if so notes its time.
func (n *update) accept(kind fact.Kind) bool {
	if n.dropped.Has(kind) || !n.isFresh(n.unit, kind) {
		n.dropped |= fact.KindsOf(kind)
		return false
	}
	// A sweep's time is kept once for the location, so that a quiet sweep writes no unit.
	if !n.batch.Roster || !n.sweeps(kind) {
		n.stamp(kind)
	}
	return true
}

func (n *update) stamp(kind fact.Kind) {
	u := n.unit
	if n.scheduled {
		u.observed.Facts[kind], u.observedChanged = n.now.UnixMicro(), true
		return
	}
	if at := n.observedAt.UnixMicro(); at > u.observed.Facts[kind] {
		u.observed.Facts[kind], u.observedChanged = at, true
	}
	if u.After.Source.Type == n.batch.Source.Type && n.observedAt.After(u.observed.ConfirmedAt) {
		u.observed.ConfirmedAt, u.observedChanged = n.observedAt, true
	}
}

// take writes a fact if the change mentions it and it is not stale.
func take[T any](n *update, kind fact.Kind, value fact.Value[T], into *T) {
	if v, mentioned := value.Get(); mentioned && n.accept(kind) {
		*into = v
	}
}
