// Package jobargs declares the background jobs. It imports nothing of Hasp's,
// so that any package can enqueue one without knowing its worker.
package jobargs

import (
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// The queues. Each has its own workers, so nothing urgent waits behind bulk work.
const (
	Urgent = "urgent"
	Bulk   = "bulk"
)

// Read works through a location's queued PMS reads of one thing. There is one such job at a time.
type Read struct {
	Location  int64  `json:"location"`
	Mechanism string `json:"mechanism"`
	Subject   string `json:"subject"`
	Queue     string `json:"-"`
}

// Kind implements river.JobArgs.
func (Read) Kind() string { return "pms_read" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (r Read) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: r.Queue, MaxAttempts: 5, UniqueOpts: oneAtATime}
}

// oneAtATime leaves out finished jobs, which by default would block the next.
var oneAtATime = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}}

// Reconcile brings one keypad in step with what is wanted. There is one such job at a time.
type Reconcile struct {
	Keypad int64 `json:"keypad"`
}

// Kind implements river.JobArgs.
func (Reconcile) Kind() string { return "gate_reconcile" }

// InsertOpts allows few attempts: a gate's failure is not the job's, and the keypad itself says when to try again.
func (Reconcile) InsertOpts() river.InsertOpts { return alone(Urgent) }

// Webhook acts on one stored event from a PMS.
type Webhook struct {
	Location int64  `json:"location"`
	ULID     string `json:"ulid"`
}

// Kind implements river.JobArgs.
func (Webhook) Kind() string { return "pms_webhook" }

// InsertOpts gives it attempts that River spreads over about four hours.
func (Webhook) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Urgent, MaxAttempts: 10} }

// Import imports an upload that somebody has confirmed.
type Import struct {
	Upload         string `json:"upload"`
	Company        int64  `json:"company"`
	UserName       string `json:"user_name"`
	User           int64  `json:"user"`
	ReplaceTenants bool   `json:"replace_tenants"`
	Digest         string `json:"digest"`
}

// Kind implements river.JobArgs.
func (Import) Kind() string { return "import" }

// InsertOpts allows a second attempt for a server that dies. A failure is shown to the person instead.
func (Import) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Bulk, MaxAttempts: 2} }
