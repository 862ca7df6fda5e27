package outbound

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
)

const (
	// SiteLink's firewall refuses clients that do not introduce themselves in this form.
	userAgent = "Mozilla/5.0 (compatible; Hasp/1.0)"
)

// Request is one call. Of its contents only Endpoint, Query and Params are recorded.
type Request struct {
	Endpoint string
	Params   string // what the body asks for, less any credentials
	URL      string
	Query    url.Values
	Header   http.Header
	Body     []byte              // makes it a POST, of JSON unless Header says otherwise
	Sign     func(*http.Request) // called afresh for each attempt

	Anonymous  bool // it carries no credentials, so it may be redirected to another host
	NoRedirect bool // a redirect is the reply
	Private    bool // the reply holds a credential, so no excerpt is kept
	Once       bool // make one attempt: a repeat could act twice, or the caller retries from a job
}

// Bearer returns the header that carries a token.
func Bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

func (c *Client) send(ctx context.Context, request Request) (Reply, error) {
	timed, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	r, err := request.build(timed)
	if problem := c.guard.Problem(request.URL); err != nil || problem != "" {
		return Reply{}, c.guard.Peer.Errorf(Refused, "The {peer} address %s.", cmp.Or(problem, notAnAddress))
	}
	client := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if request.NoRedirect {
			return http.ErrUseLastResponse
		}
		return c.guard.checkRedirect(next, via, request.Anonymous)
	}}
	if c.options.Intercept != nil {
		client.Transport = c.options.Intercept(c.transport)
	}
	response, err := client.Do(r)
	if err != nil {
		return Reply{}, cmp.Or(ctx.Err(), c.guard.Peer.explain(err))
	}
	defer response.Body.Close()
	reply := Reply{From: c.guard.Peer, Status: response.StatusCode, header: response.Header}
	if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, c.options.MaxBytes+1)); err != nil {
		return reply, cmp.Or(ctx.Err(), c.guard.Peer.explain(err))
	}
	if int64(len(reply.Body)) > c.options.MaxBytes {
		return reply, reply.From.Errorf(Unreadable, "The {peer}'s reply is larger than the limit of %d bytes.", c.options.MaxBytes)
	}
	return reply, nil
}

func (request Request) build(ctx context.Context) (*http.Request, error) {
	method := http.MethodGet
	if request.Body != nil {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(ctx, method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	if len(request.Query) > 0 {
		query := r.URL.Query()
		maps.Copy(query, request.Query)
		r.URL.RawQuery = query.Encode()
	}
	r.Header.Set("User-Agent", userAgent)
	r.Header.Set("Accept", "application/json")
	if request.Body != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	maps.Copy(r.Header, request.Header)
	if request.Sign != nil {
		request.Sign(r)
	}
	return r, nil
}

// explain replaces a transport error, whose text quotes the URL and may quote the reply.
func (p Peer) explain(err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	var (
		network     net.Error
		lookup      *net.DNSError
		operation   *net.OpError
		certificate *tls.CertificateVerificationError
	)
	dialling := errors.As(err, &operation) && operation.Op == "dial"
	failure := p.Errorf(Unavailable, "The connection to the {peer} broke before its reply was complete.")
	switch {
	case errors.As(err, &network) && network.Timeout():
		failure = p.Errorf(Unavailable, "The {peer} did not answer in time.")
	case errors.As(err, &lookup):
		return p.Errorf(Unavailable, "The {peer}'s host name could not be found. Check the address.")
	case errors.As(err, &certificate):
		return p.Errorf(Refused, "The {peer}'s certificate is not trusted.")
	case dialling:
		return p.Errorf(Unavailable, "The {peer} could not be reached.")
	}
	failure.Unanswered = !dialling
	return failure
}
