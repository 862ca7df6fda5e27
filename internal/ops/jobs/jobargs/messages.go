package jobargs

import (
	"github.com/riverqueue/river"
)

// alone is for a job that works through what is due, one at a time for its subject.
// A timer adds it again whenever more is due, so it needs few attempts of its own.
func alone(queue string) river.InsertOpts {
	return river.InsertOpts{Queue: queue, MaxAttempts: 3, UniqueOpts: oneAtATime}
}

// SendMessages sends what is due for one company on one channel.
type SendMessages struct {
	Company int64  `json:"company"`
	Channel string `json:"channel"`
}

// Kind implements river.JobArgs.
func (SendMessages) Kind() string { return "send_messages" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (SendMessages) InsertOpts() river.InsertOpts { return alone(Urgent) }

// Notices queues the notices that one commit calls for. The lists hold tenants.
type Notices struct {
	Location   int64   `json:"location"`
	MovedIn    []int64 `json:"moved_in,omitempty"`
	LockedOut  []int64 `json:"locked_out,omitempty"`
	LetInEnded []int64 `json:"let_in_ended,omitempty"`
	Back       []int64 `json:"back,omitempty"`
}

// Kind implements river.JobArgs.
func (Notices) Kind() string { return "notices" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Notices) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Urgent} }

// Warnings queues notices for a location's tenants whose access is about to end.
type Warnings struct {
	Location int64 `json:"location"`
}

// Kind implements river.JobArgs.
func (Warnings) Kind() string { return "warnings" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Warnings) InsertOpts() river.InsertOpts { return alone(Bulk) }

// Digest writes one person's morning digest.
type Digest struct {
	User int64 `json:"user"`
}

// Kind implements river.JobArgs.
func (Digest) Kind() string { return "digest" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Digest) InsertOpts() river.InsertOpts { return alone(Bulk) }

// ManagerRequest emails a request from support to those of a location's managers and admins who take such alerts.
type ManagerRequest struct {
	Location int64  `json:"location"`
	User     int64  `json:"user"`    // who asks; they are not emailed themselves
	Author   string `json:"author"`  // their name
	Subject  string `json:"subject"` // the unit or tenant, by name
	Text     string `json:"text"`
	Path     string `json:"path"` // of the page on which to act
}

// Kind implements river.JobArgs.
func (ManagerRequest) Kind() string { return "manager_request" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (ManagerRequest) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Urgent} }

// SendWebhooks delivers one endpoint's events, in order.
type SendWebhooks struct {
	Endpoint string `json:"endpoint"`
}

// Kind implements river.JobArgs.
func (SendWebhooks) Kind() string { return "send_webhooks" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (SendWebhooks) InsertOpts() river.InsertOpts { return alone(Bulk) }
