package notice

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Tray is one part of the Outbox.
type Tray string

// The trays.
const (
	ToSend  Tray = ""
	Log     Tray = "log"
	Replies Tray = "replies"
)

var trays = map[Tray]store.MessageFilter{
	ToSend:  {Statuses: []domain.MessageStatus{domain.MessageInOutbox}},
	Log:     {Kinds: append([]domain.MessageKind{domain.MessageLink}, domain.NoticeKinds...)},
	Replies: {Kinds: []domain.MessageKind{domain.MessageReply}},
}

// Item is a message in a tray.
type Item struct {
	domain.ListedMessage
	Words      string // all of it, link included, if it may be sent by hand now. Otherwise Detail says why not.
	AfterHours bool   // it is a text that should wait for the morning
}

// Outbox is a page of one tray.
type Outbox struct {
	Tray   Tray
	Items  []Item
	Counts map[Tray]int
}

// Outbox returns a page of a tray, at one location or at all that the actor may see.
// What is to be sent is checked as it is shown, so that nobody is handed a notice that is no longer true.
func (s *Service) Outbox(ctx context.Context, actor permission.Actor, at domain.Location, tray Tray, page domain.Page) (Outbox, error) {
	scope := actor.Scope
	if at.ID != 0 {
		scope = at.Scope()
	}
	if _, known := trays[tray]; !known {
		tray = ToSend
	}
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (box Outbox, err error) {
		box = Outbox{Tray: tray, Counts: map[Tray]int{}}
		for each, filter := range trays {
			if box.Counts[each], err = tx.CountMessages(scope, filter); err != nil {
				return box, err
			}
		}
		messages, err := tx.Messages(scope, trays[tray], page)
		box.Items = make([]Item, len(messages))
		for i := 0; i < len(messages) && err == nil; i++ {
			if box.Items[i].ListedMessage = messages[i]; tray == ToSend && actor.Can(permission.SeeCodes) {
				err = s.prepare(tx, &box.Items[i])
			}
		}
		return box, err
	})
}

func (s *Service) prepare(tx *store.Tx, item *Item) (err error) {
	m := &item.Message
	if _, err := check(tx, m, true); err != nil || m.Status != domain.MessageInOutbox || m.DueAt.After(tx.Now) {
		return err
	}
	if len(m.SealedLink) == 0 {
		m.Detail = "Its link has ended, and a new one is being made."
		return nil
	}
	item.AfterHours = m.Channel == domain.ByText && !m.Urgent && nextOpening(tx.Now, item.Place.Zone).After(tx.Now)
	item.Words, err = s.messages.Words(m)
	return err
}

// Tick takes a notice out of the Outbox, as sent by hand or as not to be sent.
func (s *Service) Tick(ctx context.Context, actor permission.Actor, ulid string, sent bool) error {
	return permission.Write(ctx, s.db, actor, permission.Read, func(tx *store.Tx) error {
		m, err := tx.MessageForUpdate(actor.Scope, ulid)
		if err != nil {
			return err
		}
		if m.Status != domain.MessageInOutbox {
			return fault.New(fault.Conflict, "That notice is no longer in the Outbox.")
		}
		// One that is skipped counts as failed, and not as cancelled, or it would be queued again.
		m.End(domain.MessageFailed, actor.Author.Name+" chose not to send it.")
		if sent {
			m.End(domain.MessageSent, "Sent by hand, by "+actor.Author.Name+".")
			m.SentAt = tx.Now
		}
		return tx.UpdateMessage(&m)
	})
}
