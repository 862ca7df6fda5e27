package mail

import (
	"context"
	"errors"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"hasp/internal/base/text"
)

// Fault says what to do about an email that did not go.
type Fault uint8

// The faults.
const (
	ServerFault  Fault = iota // nothing was sent, and no other email would fare better just now
	Deferred                  // nothing was sent, but this email may be accepted later
	BadRecipient              // this email will never be accepted
	Unanswered                // the server had all of it and did not answer, so it may have been sent
)

// Failure is why an email did not go, in a sentence that holds no credential.
type Failure struct {
	Fault   Fault
	Message string
}

func (f *Failure) Error() string { return f.Message }

const maxReplyLength = 300

func (s *Server) explain(ctx context.Context, err error) *Failure {
	refusal, refused := errors.AsType[*gomail.SendError](err)
	if refused {
		err = refusal
	}
	said, _, _ := strings.Cut(err.Error(), ", affected ")
	if s.password != "" {
		said = strings.ReplaceAll(said, s.password, "[hidden]")
	}
	said = strings.ToValidUTF8(text.Tidy(said[:min(len(said), maxReplyLength)]), "")

	aboutThisEmail := refused && (refusal.Reason == gomail.ErrSMTPRcptTo || refusal.Reason == gomail.ErrSMTPDataClose) && refusal.ErrorCode() != 0
	switch {
	case refused && refusal.Reason == gomail.ErrSMTPDataClose && refusal.ErrorCode() == 0:
		return &Failure{Unanswered, "The mail server took the email, and did not say whether it had accepted it."}
	case aboutThisEmail && refusal.IsTemp():
		return &Failure{Deferred, "The mail server asked for it to be sent later: " + said}
	case aboutThisEmail && !wantsSignIn(refusal):
		return &Failure{BadRecipient, "The mail server refused it: " + said}
	case ctx.Err() != nil || strings.Contains(said, "i/o timeout"): // the library does not keep the error's type
		return &Failure{ServerFault, "The mail server at " + s.String() + " did not answer in time."}
	default:
		return &Failure{ServerFault, "The mail server at " + s.String() + " could not be used: " + said}
	}
}

// wantsSignIn tells a server that will relay nothing for us from one that refuses a recipient.
func wantsSignIn(refusal *gomail.SendError) bool {
	const authenticationRequired = 530
	return refusal.ErrorCode() == authenticationRequired || refusal.Reason == gomail.ErrSMTPRcptTo && strings.HasPrefix(refusal.EnhancedStatusCode(), "5.7.")
}
