package store

import (
	"strconv"
	"time"

	"hasp/internal/domain"
)

var messageTable = tableOf("messages", func(m *domain.Message) row {
	return row{
		{"id", &m.ID}, {"ulid", &m.ULID}, {"company_id", &m.CompanyID}, {"location_id", &m.LocationID}, {"tenant_id", &m.TenantID},
		{"user_id", &m.UserID}, {"kind", &m.Kind}, {"channel", &m.Channel}, {"cause", &m.Cause}, {"address", &m.Address},
		{"subject", &m.Subject}, {"body", &m.Body}, {"sealed_link", &m.SealedLink}, {"urgent", &m.Urgent}, {"status", &m.Status},
		{"detail", &m.Detail}, {"attempts", &m.Attempts}, {"provider_id", &m.ProviderID}, {"author_name", &m.AuthorName},
		{"created_at", &m.CreatedAt}, {"due_at", &m.DueAt}, {"expires_at", &m.ExpiresAt}, {"sent_at", &m.SentAt},
	}
})

var selectMessages = messageTable.selectAs("m")

// LockMessages serialises changes to a company's messages. Take it after any lock on a location.
func (tx *Tx) LockMessages(company domain.CompanyID) error {
	return tx.AdvisoryLock("messages " + strconv.FormatInt(int64(company), 10))
}

// InsertMessage adds a message and sets its ids.
func (tx *Tx) InsertMessage(m *domain.Message) error {
	m.ULID, m.CreatedAt = NewULID(tx.Now), tx.Now
	return messageTable.insert(tx, m)
}

// UpdateMessage saves a message.
func (tx *Tx) UpdateMessage(m *domain.Message) error {
	return update(tx, "messages", m.ID, messageTable.row(m).without("id", "ulid", "company_id", "location_id", "tenant_id", "user_id", "kind", "channel", "cause"))
}

// Message returns the message with that ULID.
func (tx *Tx) Message(scope domain.Scope, ulid string) (domain.Message, error) {
	c := within(scope, "m.company_id", "m.location_id").add("m.ulid = ?", ulid)
	return one(tx, "message", messageTable.fields, selectMessages+c.where(), c.args...)
}

// MessageForUpdate returns a message that no other write can change until this transaction ends.
func (tx *Tx) MessageForUpdate(scope domain.Scope, ulid string) (domain.Message, error) {
	m, err := tx.Message(scope, ulid)
	if err == nil {
		err = tx.LockMessages(m.CompanyID)
	}
	if err != nil {
		return m, err
	}
	return tx.Message(scope, ulid)
}

func onLine(line domain.Line) *conditions {
	return new(conditions).add("COALESCE(m.company_id, 0) = ? AND m.channel = ?", int64(line.Company), line.Channel)
}

// NextMessage returns the message that a line should deal with now, the urgent first.
func (tx *Tx) NextMessage(line domain.Line) (domain.Message, error) {
	c := onLine(line).add("m.due_at <= ?", tx.Now)
	return one(tx, "message", messageTable.fields, selectMessages+c.where()+` ORDER BY m.urgent DESC, m.due_at, m.id LIMIT 1`, c.args...)
}

// CountWaiting returns how many of a line's messages have yet to leave.
func (tx *Tx) CountWaiting(line domain.Line) (int, error) {
	c := onLine(line).add("m.due_at IS NOT NULL")
	return scalar[int](tx, `SELECT COUNT(*) FROM messages m`+c.where(), c.args...)
}

// ResumeLines has all that waits on a channel looked at again now, as when it has been set up or mended.
func (tx *Tx) ResumeLines(scope domain.Scope, channel domain.Channel) error {
	scope.Limited = false // a line serves its whole company
	c := within(scope, "company", "").add("channel = ?", channel)
	if err := tx.exec(`UPDATE message_lines SET paused_until = NULL`+c.where(), c.args...); err != nil {
		return err
	}
	c = within(scope, "company_id", "").add("due_at IS NOT NULL AND status = ? AND channel = ?", domain.MessageInOutbox, channel)
	return tx.exec(`UPDATE messages SET due_at = `+c.bind(tx.Now)+c.where(), c.args...)
}

// DueLines returns the lines that have a message due, and are not pausing after a failure.
func (tx *Tx) DueLines() ([]domain.Line, error) {
	return list(tx, func(l *domain.Line) []any { return []any{&l.Company, &l.Channel} },
		`SELECT DISTINCT m.company_id, m.channel FROM messages m WHERE m.due_at <= $1 AND NOT EXISTS (
			SELECT 1 FROM message_lines n WHERE n.company = COALESCE(m.company_id, 0) AND n.channel = m.channel AND n.paused_until > $1)`, tx.Now)
}

func lineHealthRow(h *domain.LineHealth) row {
	return row{{"failures", &h.Failures}, {"error", &h.Error}, {"tried_at", &h.TriedAt}, {"paused_until", &h.PausedUntil}}
}

var lineTable = tableOf("message_lines", lineHealthRow)

// LineHealth returns how a line's last attempt went, which is zero before its first.
func (tx *Tx) LineHealth(line domain.Line) (domain.LineHealth, error) {
	h, err := oneOr(tx, domain.LineHealth{}, lineTable.fields, lineTable.selectAs("n")+` WHERE n.company = $1 AND n.channel = $2`, int64(line.Company), line.Channel)
	h.Line = line
	return h, err
}

// SaveLineHealth records how a line stands.
func (tx *Tx) SaveLineHealth(h domain.LineHealth) error {
	return tx.upsert("message_lines", append(lineHealthRow(&h), field{"company", int64(h.Company)}, field{"channel", h.Channel}), "company", "channel")
}

// MessageFilter narrows the messages to and from tenants. Its zero fields narrow nothing.
type MessageFilter struct {
	Tenants     []domain.TenantID
	Kinds       []domain.MessageKind
	Statuses    []domain.MessageStatus
	Channel     domain.Channel
	Cause       string
	Address     string
	ProviderID  string
	From, Until time.Time
}

func (f MessageFilter) within(scope domain.Scope) *conditions {
	c := within(scope, "m.company_id", "m.location_id").add("m.user_id IS NULL")
	if f.Tenants != nil {
		oneOf(c, "m.tenant_id", f.Tenants)
	}
	if f.Kinds != nil {
		oneOf(c, "m.kind", f.Kinds)
	}
	if f.Statuses != nil {
		oneOf(c, "m.status", f.Statuses)
	}
	ifSet(c, "m.channel = ?", f.Channel)
	ifSet(c, "m.cause = ?", f.Cause)
	ifSet(c, "m.address = ?", f.Address)
	ifSet(c, "m.provider_id = ?", f.ProviderID)
	ifSet(c, "COALESCE(m.sent_at, m.created_at) >= ?", f.From)
	ifSet(c, "COALESCE(m.sent_at, m.created_at) < ?", f.Until)
	return c
}

// Messages returns a page of the messages to and from tenants, newest first.
func (tx *Tx) Messages(scope domain.Scope, f MessageFilter, page domain.Page) ([]domain.ListedMessage, error) {
	c := f.within(scope)
	query := `SELECT ` + messageTable.of("m") + `, l.ulid, l.name, l.country, COALESCE(l.timezone, 'UTC'), t.ulid, t.first_name, t.last_name
		FROM messages m LEFT JOIN locations l ON l.id = m.location_id LEFT JOIN tenants t ON t.id = m.tenant_id` +
		c.where() + ` ORDER BY m.id DESC` + c.limit(page)
	return list(tx, func(m *domain.ListedMessage) []any {
		return append(messageTable.fields(&m.Message), optional(&m.Place.ULID), optional(&m.Place.Name), optional(&m.Place.Country), timezone{&m.Place.Zone},
			optional(&m.TenantULID), optional(&m.Tenant.FirstName), optional(&m.Tenant.LastName))
	}, query, c.args...)
}

// CountMessages returns how many messages pass a filter.
func (tx *Tx) CountMessages(scope domain.Scope, f MessageFilter) (int, error) {
	c := f.within(scope)
	return scalar[int](tx, `SELECT COUNT(*) FROM messages m`+c.where(), c.args...)
}

// DeleteStaffMessages forgets the finished emails to staff from before a time. A tenant's are kept, as their history is.
func (tx *Tx) DeleteStaffMessages(before time.Time) error {
	return tx.exec(`DELETE FROM messages WHERE user_id IS NOT NULL AND due_at IS NULL AND created_at < $1`, before)
}
