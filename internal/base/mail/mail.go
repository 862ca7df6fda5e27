// Package mail sends plain-text email through one SMTP server.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"hasp/internal/base/text"
)

// Server is an SMTP server, and the address that mail is sent from.
type Server struct {
	From    netmail.Address
	Timeout time.Duration // for one email; 30 seconds

	host, user, password string
	port                 int
	implicitTLS          bool
	loopback             bool           // it needs no TLS
	roots                *x509.CertPool // nil for the system's
}

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// NewServer reads smtp://USER:PASSWORD@HOST:PORT or smtps://…. Its errors never quote the URL, which holds a password.
func NewServer(address, from string) (*Server, error) {
	u, err := url.Parse(address)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, errors.New("the mail server must be like smtp://USER:PASSWORD@HOST:587 or smtps://…, with any @ / : # ? or % in the password percent-encoded")
	}
	s := &Server{host: u.Hostname(), user: u.User.Username(), implicitTLS: u.Scheme == "smtps"}
	s.password, _ = u.User.Password()
	ip, _ := netip.ParseAddr(s.host)
	s.loopback = ip.IsLoopback() || s.host == "localhost"
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), defaultPorts[u.Scheme])); err != nil || s.port < 1 || s.port > 65535 {
		return nil, errors.New("the mail server's port must be from 1 to 65535")
	}
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address to send mail from, such as office@example.com", from)
	}
	s.From = *sender
	return s, nil
}

// String gives the host and port, and keeps the password out of pages and logs.
func (s *Server) String() string { return net.JoinHostPort(s.host, strconv.Itoa(s.port)) }

// Email is one message to one person.
type Email struct {
	ID          string // the same on every attempt
	FromName    string // in place of the server's own
	To          string
	Subject     string
	Body        string
	Unsubscribe string // a URL that takes a one-click POST; may be blank
	At          time.Time
}

// Send hands an email to the server. Its error is a *Failure.
func (s *Server) Send(ctx context.Context, e Email) error {
	message, err := s.compose(e)
	if err != nil {
		return &Failure{Fault: BadRecipient, Message: "The address cannot be sent to."}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.Timeout, 30*time.Second))
	defer cancel()
	client, err := gomail.NewClient(s.host, s.options(ctx)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err == nil || message.IsDelivered() { // only the goodbye failed
		return nil
	}
	return s.explain(ctx, err)
}

func (s *Server) compose(e Email) (*gomail.Msg, error) {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	_, domain, _ := strings.Cut(s.From.Address, "@")
	m.SetMessageIDWithValue(e.ID + "@" + domain)
	m.SetDateWithValue(e.At)
	m.Subject(text.Tidy(e.Subject))
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	if e.Unsubscribe != "" {
		m.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+e.Unsubscribe+">")
		m.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	m.SetBodyString(gomail.TypeTextPlain, e.Body)
	m.FromMailAddress(&netmail.Address{Name: text.Tidy(cmp.Or(e.FromName, s.From.Name, "Hasp")), Address: s.From.Address})
	return m, m.To(e.To)
}

func (s *Server) options(ctx context.Context) []gomail.Option {
	deadline, _ := ctx.Deadline()
	options := []gomail.Option{gomail.WithPort(s.port), gomail.WithTimeout(max(time.Until(deadline), time.Millisecond)), gomail.WithDialContextFunc(s.dialer(ctx))}
	auth := gomail.SMTPAuthAutoDiscover
	switch {
	case s.implicitTLS:
		options = append(options, gomail.WithSSL())
		auth = gomail.SMTPAuthPlain
	case s.loopback:
		options, auth = append(options, gomail.WithTLSPolicy(gomail.NoTLS)), gomail.SMTPAuthPlainNoEnc
	default:
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithTLSConfig(s.tlsConfig()))
	}
	if s.user != "" {
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(s.user), gomail.WithPassword(s.password))
	}
	return options
}

func (s *Server) tlsConfig() *tls.Config { return &tls.Config{ServerName: s.host, RootCAs: s.roots} }

// dialer closes its connection when ctx ends, since the library would wait for ever on a server that never greets it.
func (s *Server) dialer(ctx context.Context) gomail.DialContextFunc {
	dial := new(net.Dialer).DialContext
	if s.implicitTLS {
		dial = (&tls.Dialer{Config: s.tlsConfig()}).DialContext
	}
	return func(dialling context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(dialling, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	}
}
