// Package mailtest runs a real SMTP server on loopback, and keeps what it is sent.
package mailtest

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The server's only account, and an address to send from.
const (
	User     = "hasp"
	Password = "invented-password"
	From     = "office@storage.example"
)

// Email is one that arrived, decoded.
type Email struct {
	To, Subject, Body string
	Header            mail.Header
}

// Server takes mail from whoever signs in.
type Server struct {
	URL   string         // with the credentials
	Roots *x509.CertPool // trusts its certificate, if it has one

	mu      sync.Mutex
	inbox   []Email
	refusal error
	stall   chan struct{}
}

// Start runs a server without TLS until the test ends.
func Start(t testing.TB) *Server { return start(t, "smtp", nil) }

// StartSecure runs a server that takes a password only over TLS: from the start for smtps, and after STARTTLS for smtp.
func StartSecure(t testing.TB, scheme string) *Server {
	certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	certified.Close()
	s := start(t, scheme, &tls.Config{Certificates: certified.TLS.Certificates})
	s.Roots = x509.NewCertPool()
	s.Roots.AddCert(certified.Certificate())
	return s
}

func start(t testing.TB, scheme string, secure *tls.Config) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if scheme == "smtps" {
		listener = tls.NewListener(listener, secure)
	}
	s := &Server{URL: scheme + "://" + User + ":" + Password + "@" + listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.TLSConfig, server.AllowInsecureAuth = secure, secure == nil
	go server.Serve(listener) //nolint:errcheck // it ends with an error when it is closed
	t.Cleanup(func() { server.Close() })
	return s
}

// Refuse answers every recipient with an SMTP code, until it is given zero.
func (s *Server) Refuse(code int, why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusal = nil; code != 0 {
		s.refusal = &smtp.SMTPError{Code: code, Message: why}
	}
}

// Stall makes the server keep each email without saying so, until the test ends.
func (s *Server) Stall(t testing.TB) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stall = make(chan struct{})
	t.Cleanup(func() { close(s.stall) })
}

// Take returns what has arrived since it was last called.
func (s *Server) Take() (emails []Email) {
	s.mu.Lock()
	defer s.mu.Unlock()
	emails, s.inbox = s.inbox, nil
	return emails
}

type session struct {
	server   *Server
	signedIn bool
	to       string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == User && password == Password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.to = to
	return s.server.refusal
}

func (s *session) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	s.server.mu.Lock()
	s.server.inbox = append(s.server.inbox, Email{s.to, subject, strings.ReplaceAll(string(body), "\r\n", "\n"), message.Header})
	stall := s.server.stall
	s.server.mu.Unlock()
	if stall != nil {
		<-stall
	}
	return err
}
