package domain

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"hasp/internal/domain/fact"
)

// Impact is what a batch of changes does, or would do, at one location.
type Impact struct {
	Location Location      // as the batch leaves it
	Results  []Result      // one for each of the batch's changes, in order
	Units    []*UnitChange // every unit that really changes, in natural order
	Keys     []KeyChange   // losses first
	Tenants  []Tenant      // every record on file that changes, as the batch leaves it
}

// Tenant returns a record as the batch leaves it.
func (p *Impact) Tenant(before Tenant) Tenant {
	if at := slices.IndexFunc(p.Tenants, func(t Tenant) bool { return t.ID == before.ID }); at >= 0 {
		return p.Tenants[at]
	}
	return before
}

// Where returns the changed units that pass a test, such as (*UnitChange).LosesAccess.
func (p *Impact) Where(test func(*UnitChange) bool) []*UnitChange {
	var units []*UnitChange
	for _, u := range p.Units {
		if test(u) {
			units = append(units, u)
		}
	}
	return units
}

// Refusal returns the first change's refusal, or nil if none was refused.
func (p *Impact) Refusal() error {
	for _, r := range p.Results {
		if r.Refusal != nil {
			return r.Refusal
		}
	}
	return nil
}

// Counts sums the batch up for a sync run's record.
func (p *Impact) Counts() RunCounts {
	counts := RunCounts{Total: len(p.Results)}
	for _, r := range p.Results {
		if r.Refusal != nil {
			counts.Refused++
		}
	}
	for _, u := range p.Units {
		switch {
		case u.Created:
			counts.Created++
		case u.Archives():
			counts.Archived++
		case u.Named:
			counts.Changed++
		}
	}
	return counts
}

// Digest differs between two plans of one batch if the units moved in between.
// A confirmation carries its preview's digest, so that nobody confirms what they did not see.
func (p *Impact) Digest() string { return digest(p.Units, nil) }

func digest(units []*UnitChange, keys []KeyChange) string {
	sum := sha256.New()
	for _, u := range units {
		fmt.Fprintln(sum, u.After.Name, u.Before.Version, u.After.Decision.Outcome)
	}
	for _, k := range keys {
		fmt.Fprintln(sum, k.TenantID, k.Door)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// LossDigest identifies all that a form must warn of: what the batch takes away, and its cautions. It is "" if there is nothing.
func (p *Impact) LossDigest() string {
	units, keys := p.Where(func(u *UnitChange) bool { return u.LosesAccess() || u.LosesHardware() || u.NeedsCaution() }), p.KeysLost()
	if len(units)+len(keys) == 0 {
		return ""
	}
	return digest(units, keys)
}

// UnconfirmedError stops a batch that takes away something of which the form did not warn.
type UnconfirmedError struct{ Impact *Impact }

func (*UnconfirmedError) Error() string { return "this takes access away, and has not been confirmed" }

// RequireConfirmed refuses the batch unless its LossDigest is the one that the person was shown.
// Warnings belong to forms: a script mentions none, and is never refused.
func (p *Impact) RequireConfirmed(shown fact.Value[string]) error {
	if warning := p.LossDigest(); warning != "" && warning != shown.Or(warning) {
		return &UnconfirmedError{p}
	}
	return nil
}
