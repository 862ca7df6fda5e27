package explain

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// These sentences are for tenants to read by themselves. They hold no codes and no notes.

// Moment writes when something happens, after a verb: "at the start of Jun 18, 2026".
func (f Formatter) Moment(t time.Time) string {
	if day := civil.Of(t, f.zone); day.Start(f.zone).Equal(t) {
		return "at the start of " + f.Date(day)
	}
	return "on " + f.Time(t)
}

// UnitsNamed writes "unit A1" or "units A1 and B2".
func UnitsNamed(names []string) string { return unitsNamed(names) }

// WhyShut says why a tenant cannot get into a unit, and what would let them.
func (f Formatter) WhyShut(p domain.Prospect) (why, wayIn string) {
	var causes, steps []string
	for _, b := range p.Blockers {
		cause, step := f.toCaller(b)
		causes, steps = append(causes, cause), append(steps, step)
	}
	why = "This is because " + text.List(causes) + "."
	if len(p.Payments) == 0 {
		return why, "You can use it once " + text.List(steps) + "."
	}
	wayIn = "Paying " + f.payments(p) + " opens it"
	if last := p.OpenThrough(); !last.IsZero() {
		wayIn += " " + f.lasting(p.Blockers[0].Trace.Today, last)
	}
	return why, wayIn + "."
}

// Ending says when a tenant's access to an open unit will end, and what prevents that.
func (f Formatter) Ending(p domain.Prospect) string {
	switch {
	case p.Loss.Outcome == access.Vacant:
		return "Your stay in this unit ends " + f.Moment(p.Loss.At) + "."
	case len(p.Payments) == 0:
		return "Your access will end " + f.Moment(p.Loss.At) + ". Speak to the office before then."
	default:
		return "Your access will end " + f.Moment(p.Loss.At) + ". Pay " + f.payments(p) + " before then to keep it."
	}
}

func (f Formatter) payments(p domain.Prospect) string {
	if len(p.Payments) == 1 && p.Payments[0].Unit.ID == p.Unit.ID {
		return f.Money(p.Payments[0].Amount)
	}
	each := make([]string, len(p.Payments))
	for i, payment := range p.Payments {
		each[i] = f.Money(payment.Amount) + " on unit " + payment.Unit.Name
	}
	return text.List(each)
}

// Notice returns the subject and body of a message about some of a tenant's units. Their link follows the body.
// The words keep to plain characters, since one that is not can double the cost of a text.
func (f Formatter) Notice(kind domain.MessageKind, facility string, about []domain.Prospect) (subject, body string) {
	names := make([]string, len(about))
	for i, p := range about {
		names[i] = p.Unit.Name
	}
	units, amount := unitsNamed(names), domain.AmountFor(about...)
	switch kind {
	case domain.NoticeWelcome:
		subject, body = "Welcome to "+facility, "Welcome! Your own page shows whether you can get in, and how. Keep this link to yourself:"
	case domain.NoticeEnding:
		subject, body = "Your access at "+facility+" will end soon", "Your access to "+units+" will end "+f.Moment(about[0].Loss.At)+"."
		if amount.IsPositive() {
			body += " Pay " + f.Money(amount) + " before then to keep it."
		}
		body += " Details:"
	case domain.NoticeLockedOut:
		subject, body = "You are locked out at "+facility, "You are locked out of "+units+"."
		if amount.IsPositive() {
			body += " Pay " + f.Money(amount) + " to get back in."
		}
		body += " Details:"
	case domain.NoticeBack:
		subject, body = "Your access at "+facility+" is back", "Your access is back. You can use "+units+" again. Details:"
	default:
		subject, body = "Your page at "+facility, "Your own page shows whether you can get in, and how. Keep this link to yourself:"
	}
	return subject, facility + ": " + body
}

var messageKinds = map[domain.MessageKind]string{
	domain.NoticeWelcome: "Welcome", domain.NoticeEnding: "Access will end", domain.NoticeLockedOut: "Locked out", domain.NoticeBack: "Access is back",
	domain.MessageLink: "Link to their page", domain.MessageReply: "Reply",
}

// MessageKind names a kind of message to or from a tenant.
func MessageKind(kind domain.MessageKind) string { return messageKinds[kind] }
