// Package pms is the contract between Hasp and property management systems. A
// connector turns one vendor's replies into snapshots, and knows nothing of the
// engine or the database.
package pms

import (
	"cmp"
	"context"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
)

// Connector describes one PMS and how to read it.
type Connector struct {
	Key          string // stable: it is stored with each connection
	Name         string
	Basis        string // what the connector was built from; see Verification
	Experimental bool
	Fields       outbound.Fields
	Schedule     Schedule
	Polls        []Poll
	Limit        outbound.Limit
	Webhook      *Webhook // nil when the PMS sends none

	// AccountFields are the settings that tell one vendor account from another.
	AccountFields []string
	// Readable says which facts a connection can give; callers use Reads.
	Readable func(outbound.Settings) Reads
	// Check, if set, adds the problems that no single Field can see; callers use Validate.
	Check func(outbound.Settings, *fault.Fields)
	// Source returns the vendor's reader for one run; callers use Open.
	Source func(*Link) Source
}

// Verification says in a sentence or two how far the connector can be trusted.
func (c *Connector) Verification() string {
	return "Built from " + c.Basis + ". It has not been tried against a live account."
}

// Reads says which facts a connection with these settings can give.
func (c *Connector) Reads(settings outbound.Settings) Reads {
	return c.Readable(c.Fields.Complete(settings))
}

// CanRead says which facts a connection could give if every setting were filled in.
func (c *Connector) CanRead() Reads {
	filled := outbound.Settings{}
	for _, f := range c.Fields {
		filled[f.Key] = cmp.Or(f.Default, f.Key)
	}
	return c.Readable(filled)
}

// Reads holds the facts that a connection can give. Managers keep the rest by hand.
type Reads struct {
	Sweep fact.Kinds // what a roster reports
	Ever  fact.Kinds // Sweep, and what arrives only by webhook
}

// Sweeps returns the Reads of a connection that polls for these facts, besides
// the unit's listing, name, occupancy and raw status, which every PMS gives.
func Sweeps(kinds ...fact.Kind) Reads {
	set := fact.KindsOf(fact.Listed, fact.Name, fact.Occupancy, fact.Status) | fact.KindsOf(kinds...)
	return Reads{Sweep: set, Ever: set}
}

// Schedule says when a facility is swept.
type Schedule struct {
	Every   time.Duration
	Nightly bool // in the hour before local midnight; Every is then a day
}

// QuarterHourly is the usual schedule.
var QuarterHourly = Schedule{Every: 15 * time.Minute}

// Poll is a lighter read, made once between each sweep and the next.
type Poll struct {
	Key   string
	Name  string
	Phase float64 // how far through the sweep interval it falls, between 0 and 1
}

// Source reads one facility. One that is not also a TenantSource or a
// UnitSource has those reads answered from its roster.
type Source interface {
	// Check proves the credentials and the facility as cheaply as the vendor allows.
	Check(ctx context.Context) error
	Roster(ctx context.Context, known []Known) ([]Unit, error)
}

// TenantSource reads the units that a tenant rents now, and the known ones whoever has them.
type TenantSource interface {
	Tenant(ctx context.Context, tenantID string, known []Known) ([]Unit, error)
}

// UnitSource reads one unit, giving none when the PMS does not list it.
type UnitSource interface {
	Unit(ctx context.Context, unitID string) ([]Unit, error)
}

// PollSource makes the connector's Polls.
type PollSource interface {
	Poll(ctx context.Context, key, cursor string, known []Known) ([]Unit, error)
}
