package mail

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/mail/mailtest"
)

var hello = Email{ID: "one", To: "pat@example.test", Subject: "Hello", Body: "Hello.", At: time.Unix(1_780_000_000, 0)}

func serverAt(t *testing.T, address string) *Server {
	t.Helper()
	s, err := NewServer(address, mailtest.From)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantFailure(t *testing.T, err error, fault Fault, words string) {
	t.Helper()
	if f, ok := errors.AsType[*Failure](err); !ok || f.Fault != fault || !strings.Contains(f.Message, words) {
		t.Errorf("got %#v, want fault %d saying %q", err, fault, words)
	}
}

func TestNamesStayTextInHeaders(t *testing.T) {
	inbox := mailtest.Start(t)
	e := hello
	e.FromName, e.Subject = `Zoë's "Lock" <x@example.test>, Ltd`, "Unit A1\r\nBcc: other@example.test"
	if err := serverAt(t, inbox.URL).Send(t.Context(), e); err != nil {
		t.Fatal(err)
	}
	got := inbox.Take()[0]
	from, err := got.Header.AddressList("From")
	if err != nil || len(from) != 1 || from[0].Name != e.FromName || from[0].Address != mailtest.From {
		t.Errorf("from %v (%v)", from, err)
	}
	if got.Subject != "Unit A1 Bcc: other@example.test" || got.Header.Get("Bcc") != "" || got.To != e.To {
		t.Errorf("got %+v", got)
	}
}

func TestEachFailureSaysWhatToDo(t *testing.T) {
	inbox := mailtest.Start(t)
	s := serverAt(t, inbox.URL)
	inbox.Refuse(451, "Greylisted")
	wantFailure(t, s.Send(t.Context(), hello), Deferred, "Greylisted")
	inbox.Refuse(550, "No such mailbox")
	wantFailure(t, s.Send(t.Context(), hello), BadRecipient, "No such mailbox")
	inbox.Refuse(530, "Sign in first")
	wantFailure(t, s.Send(t.Context(), hello), ServerFault, "Sign in first")
	inbox.Refuse(0, "")
	wantFailure(t, serverAt(t, strings.Replace(inbox.URL, mailtest.Password, "wrong", 1)).Send(t.Context(), hello), ServerFault, "Authentication failed")
	if len(inbox.Take()) != 0 {
		t.Error("a refused email arrived")
	}
}

func TestAServerThatHangs(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	s := serverAt(t, "smtp://"+silent.Addr().String())
	s.Timeout = 50 * time.Millisecond
	wantFailure(t, s.Send(t.Context(), hello), ServerFault, "did not answer in time")

	inbox := mailtest.Start(t)
	inbox.Stall(t)
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		for poll := time.Tick(time.Millisecond); len(inbox.Take()) == 0 && ctx.Err() == nil; {
			<-poll
		}
		giveUp()
	}()
	wantFailure(t, serverAt(t, inbox.URL).Send(ctx, hello), Unanswered, "did not say")
}

func TestAddressesAreCheckedWithoutBeingQuoted(t *testing.T) {
	for _, address := range []string{"mail.example", "http://u:hunter2@mail.example", "smtp://u:hunter2/x@mail.example", "smtp://u:hunter2@mail.example:0"} {
		if _, err := NewServer(address, mailtest.From); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", address, err)
		}
	}
	for address, want := range map[string]string{"smtp://u:p@mail.example": "mail.example:587", "smtps://mail.example": "mail.example:465"} {
		if got := serverAt(t, address).String(); got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
}

// remoteAt treats a server on loopback as any other host.
func remoteAt(t *testing.T, address string) *Server {
	s := serverAt(t, address)
	s.loopback = false
	return s
}

func TestMailGoesOverTLSToATrustedServer(t *testing.T) {
	for _, scheme := range []string{"smtp", "smtps"} {
		inbox := mailtest.StartSecure(t, scheme)
		s := remoteAt(t, inbox.URL)
		wantFailure(t, s.Send(t.Context(), hello), ServerFault, "certificate")
		s.roots = inbox.Roots
		if err := s.Send(t.Context(), hello); err != nil {
			t.Errorf("%s: %v", scheme, err)
		}
		if got := inbox.Take(); len(got) != 1 || got[0].Subject != hello.Subject {
			t.Errorf("%s: got %+v", scheme, got)
		}
	}
}

func TestNothingGoesInTheClearToAnotherHost(t *testing.T) {
	inbox := mailtest.Start(t)
	wantFailure(t, remoteAt(t, inbox.URL).Send(t.Context(), hello), ServerFault, "STARTTLS")
	if len(inbox.Take()) != 0 || serverAt(t, "smtp://mail.example").loopback {
		t.Error("an email would go without TLS")
	}
}
