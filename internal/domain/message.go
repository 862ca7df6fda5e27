package domain

import (
	"cmp"
	"time"
)

// Channel is a way to reach someone.
type Channel string

// The channels.
const (
	ByText  Channel = "text"
	ByEmail Channel = "email"
)

// MessageKind says what a message is about.
type MessageKind string

// The kinds of message. The first four are the notices that a location can turn on.
const (
	NoticeWelcome   MessageKind = "welcome"
	NoticeEnding    MessageKind = "access_ending"
	NoticeLockedOut MessageKind = "locked_out"
	NoticeBack      MessageKind = "access_back"

	MessageLink     MessageKind = "link"  // a tenant's link, sent by staff
	MessageReply    MessageKind = "reply" // a text that came in
	MessagePassword MessageKind = "password_link"
	MessageAlert    MessageKind = "alert"
)

// NoticeKinds lists the notices in the order of a tenancy.
var NoticeKinds = []MessageKind{NoticeWelcome, NoticeEnding, NoticeLockedOut, NoticeBack}

// MessageStatus is a message's fate so far.
type MessageStatus string

// The statuses.
const (
	MessageQueued    MessageStatus = "queued"
	MessageInOutbox  MessageStatus = "outbox" // it waits for a person, since its channel is not set up
	MessageSending   MessageStatus = "sending"
	MessageUnsure    MessageStatus = "unsure" // it may have been sent, so it is never sent again
	MessageSent      MessageStatus = "sent"
	MessageDelivered MessageStatus = "delivered"
	MessageFailed    MessageStatus = "failed"
	MessageCancelled MessageStatus = "cancelled"
	MessageReceived  MessageStatus = "received"
)

// Waiting reports whether the message has yet to leave.
func (s MessageStatus) Waiting() bool { return s == MessageQueued || s == MessageInOutbox }

// Precedes reports whether a provider's report of a later status may replace this one.
// Reports can repeat and come out of order, and must never move a message backwards.
func (s MessageStatus) Precedes(later MessageStatus) bool {
	switch s {
	case MessageSending, MessageUnsure:
		return later != s
	case MessageSent:
		return later == MessageDelivered || later == MessageFailed
	default:
		return false
	}
}

// Message is one email or text, to or from one person.
type Message struct {
	ID         ID[Message]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	TenantID   TenantID
	UserID     UserID
	Kind       MessageKind
	Channel    Channel
	Cause      string // a tenant gets one notice of a kind for each cause
	Address    string // the other party's phone or email
	Subject    string
	Body       string // its link follows this, and is never stored in the clear
	SealedLink []byte
	Urgent     bool // somebody is waiting for it
	Status     MessageStatus
	Detail     string // why it waits, failed or was cancelled
	Attempts   int
	ProviderID string
	AuthorName string // who sent it, if a person did
	CreatedAt  time.Time
	DueAt      time.Time // when it is next looked at
	ExpiresAt  time.Time // when it is no longer worth sending; zero for never
	SentAt     time.Time
}

// At returns when the message went or, if it has not, when it was queued or received.
func (m *Message) At() time.Time { return cmp.Or(m.SentAt, m.CreatedAt) }

// End settles the message's fate.
func (m *Message) End(status MessageStatus, detail string) {
	m.Status, m.Detail, m.DueAt, m.SealedLink = status, detail, time.Time{}, nil
}

// ListedMessage is a message with whom and where it concerns. Both are zero for a text from a stranger.
type ListedMessage struct {
	Message
	Place      Place
	TenantULID string
	Tenant     Person
}

// Line is one company's sending on one channel. A line that fails holds up no other.
type Line struct {
	Company CompanyID
	Channel Channel
}

// CallLog names the calls made to the line's provider.
func (l Line) CallLog() CallLog { return CallLogOf(string(l.Channel), l.Company) }

// LineHealth is how a line's last attempt went.
type LineHealth struct {
	Line
	Failures    int // in a row
	Error       string
	TriedAt     time.Time
	PausedUntil time.Time
}
