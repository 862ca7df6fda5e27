package domain

import "time"

// Mechanism says how a run brought facts in.
type Mechanism string

// The mechanisms.
const (
	MechanismSweep   Mechanism = "Sweep"
	MechanismPoll    Mechanism = "Poll"
	MechanismRefresh Mechanism = "TenantRefresh"
	MechanismWebhook Mechanism = "Webhook"
	MechanismPush    Mechanism = "V2Push"
	MechanismImport  Mechanism = "Import"
)

// RunStatus says how a run stands.
type RunStatus string

// The statuses of a run.
const (
	RunQueued    RunStatus = "queued"
	RunRunning   RunStatus = "running"
	RunSucceeded RunStatus = "succeeded"
	RunFailed    RunStatus = "failed"
	RunHeld      RunStatus = "held"
	RunDismissed RunStatus = "dismissed"
	RunReplaced  RunStatus = "replaced"
)

// RunCounts is what a run did to the units that it was told about.
type RunCounts struct{ Total, Created, Changed, Archived, Refused int }

// SyncRunID identifies a run.
type SyncRunID = ID[SyncRun]

// SyncRun is one arrival of facts from a PMS, a partner or a spreadsheet.
type SyncRun struct {
	ID         ID[SyncRun]
	ULID       string
	LocationID LocationID
	Mechanism  Mechanism
	Trigger    string // who or what started it
	Status     RunStatus
	StartedAt  time.Time
	FinishedAt time.Time
	RunCounts
	Error   string
	Subject string   // which poll, tenant or unit was read; empty for a whole facility
	Notes   []string // what could not be read or applied
}

// Open reports whether the run is queued or running.
func (r *SyncRun) Open() bool { return r.Status == RunQueued || r.Status == RunRunning }

// CallLog names the calls that the run made.
func (r *SyncRun) CallLog() CallLog { return CallLogOf("run", r.ID) }
