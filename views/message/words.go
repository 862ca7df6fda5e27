// Package message draws what is said to tenants and staff: the Outbox, a tenant's messages, and the settings for both.
package message

import (
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/deliver/message"
	"hasp/internal/domain"
	"hasp/views/ui"
)

// The pages that are not about one location or tenant.
const (
	OutboxPath    = "/outbox"
	ProvidersPath = "/messaging"
)

// NoticesPath returns the address of a location's settings for tenants.
func NoticesPath(at domain.Location) string { return "/locations/" + at.ULID + "/notices" }

func tenantPath(ulid string) string { return "/tenants/" + ulid }

var fates = map[domain.MessageStatus]struct {
	tone  ui.Tone
	label string
}{
	domain.MessageQueued: {ui.Info, "Queued"}, domain.MessageInOutbox: {ui.Info, "In the Outbox"}, domain.MessageSending: {ui.Info, "Sending"},
	domain.MessageUnsure: {ui.Warning, "May have been sent"}, domain.MessageSent: {ui.Good, "Sent"}, domain.MessageDelivered: {ui.Good, "Delivered"},
	domain.MessageFailed: {ui.Danger, "Failed"}, domain.MessageCancelled: {ui.Neutral, "Not sent"}, domain.MessageReceived: {ui.Info, "Received"},
}

func channelIcon(c domain.Channel) ui.Icon {
	if c == domain.ByText {
		return ui.IconPhone
	}
	return ui.IconMail
}

func address(m domain.ListedMessage) string {
	if m.Channel == domain.ByText {
		return contact.FormatPhone(m.Address, m.Place.Country)
	}
	return m.Address
}

// said is a message's words without the lead-in to its link, which is not kept.
func said(m domain.Message) string {
	if m.Kind == domain.MessageReply {
		return m.Body
	}
	return strings.TrimSuffix(strings.TrimSuffix(m.Body, " Details:"), " Keep this link to yourself:")
}

func health(p message.Provider) (ui.Health, string) {
	switch {
	case !p.SetUp:
		return ui.LinkIdle, "Not set up"
	case p.Failures > 0:
		return ui.LinkRetrying, "Failing"
	case p.TriedAt.IsZero():
		return ui.LinkNew, "Not tried yet"
	default:
		return ui.LinkWell, "Working"
	}
}

var noticeNotes = map[domain.MessageKind]string{
	domain.NoticeWelcome:   "On moving in, with the link to their own page.",
	domain.NoticeLockedOut: "When they lose access, with the amount that restores it.",
	domain.NoticeBack:      "When they have access again, at any hour.",
}

func noticeNote(kind domain.MessageKind, s domain.TenantSettings) string {
	if kind == domain.NoticeEnding {
		return text.Count(s.WarnDays, "day") + " before, with the amount that prevents it."
	}
	return noticeNotes[kind]
}
