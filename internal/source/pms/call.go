package pms

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	maxAttempts  = 4
	firstBackoff = 2 * time.Second
	// A vendor that asks for a longer wait ends the run, and Error.RetryAfter tells the caller.
	maxWait       = 2 * time.Minute
	excerptLength = 600
	// SiteLink's firewall refuses clients that do not introduce themselves in this form.
	userAgent = "Mozilla/5.0 (compatible; Hasp/1.0)"
)

// Call is the record of one attempt at one request.
type Call struct {
	Endpoint string
	Params   string
	Attempt  int // from 1
	Started  time.Time
	Duration time.Duration
	Status   int    // 0 when no reply came
	Error    string // empty on success
	Excerpt  string // the start of the reply, holding only fields that the connector reads
}

// Request is one call to a PMS. Of its contents only Endpoint, Query and Params are recorded.
type Request struct {
	Endpoint string
	Params   string // what the body asks for, less any credentials
	URL      string
	Query    url.Values
	Header   http.Header
	Body     []byte              // makes it a POST, of JSON unless Header says otherwise
	Sign     func(*http.Request) // called afresh for each attempt

	Anonymous bool // it carries no credentials, so it may be redirected to another host
	private   bool // the reply is a credential, so no excerpt is kept
}

// Bearer returns the header that carries a token.
func Bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

// Fetch makes a call within the account's limits, and retries it while it is Unavailable.
// read sees every reply, whatever its status. The excerpt is made from what read
// returns, so T must hold only fields that the connector needs.
func Fetch[T any](ctx context.Context, l *Link, request Request, read func(Reply) (T, error)) (T, error) {
	var none T
	for attempt := 1; ; attempt++ {
		done, err := l.client.admit(ctx, l.account)
		if err != nil {
			return none, err
		}
		call := Call{Attempt: attempt, Started: l.Now()}
		reply, err := l.client.send(ctx, request)
		done()
		call.Status, call.Duration = reply.Status, l.Now().Sub(call.Started)
		var value T
		if err == nil {
			value, err = read(reply)
		}
		l.record(call, request, value, err)
		if err == nil {
			return value, nil
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Kind != Unavailable {
			return none, err
		}
		failure.RetryAfter = max(failure.RetryAfter, reply.wait(l.Now()))
		if attempt == maxAttempts || failure.RetryAfter > maxWait {
			return none, err
		}
		if err := l.client.options.Wait(ctx, max(failure.RetryAfter, firstBackoff<<(attempt-1))); err != nil {
			return none, err
		}
	}
}

func (l *Link) record(call Call, request Request, read any, err error) {
	if l.Record == nil {
		return
	}
	call.Endpoint = l.safe(request.Endpoint, excerptLength)
	call.Params = l.safe(cmp.Or(request.Params, request.Query.Encode()), excerptLength)
	if err != nil {
		call.Error = l.safe(err.Error(), excerptLength)
	} else if excerpt, err := json.Marshal(read); err == nil && !request.private {
		call.Excerpt = l.safe(string(excerpt), excerptLength)
	}
	l.Record(call)
}

func (c *Client) send(ctx context.Context, request Request) (Reply, error) {
	timed, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	r, err := request.build(timed)
	if err != nil {
		return Reply{}, Errorf(Refused, "The PMS address %s.", notAnAddress)
	}
	client := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		return checkRedirect(next, via, request.Anonymous, c.options.AllowPrivate)
	}}
	if c.options.Intercept != nil {
		client.Transport = c.options.Intercept(c.transport)
	}
	response, err := client.Do(r)
	if err != nil {
		return Reply{}, cmp.Or(ctx.Err(), explain(err))
	}
	defer response.Body.Close()
	reply := Reply{Status: response.StatusCode, header: response.Header}
	if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, c.options.MaxBytes+1)); err != nil {
		return reply, cmp.Or(ctx.Err(), explain(err))
	}
	if int64(len(reply.Body)) > c.options.MaxBytes {
		return reply, Errorf(Unreadable, "The PMS's reply is larger than the limit of %d bytes.", c.options.MaxBytes)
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
func explain(err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	var (
		network     net.Error
		lookup      *net.DNSError
		operation   *net.OpError
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &network) && network.Timeout():
		return Errorf(Unavailable, "The PMS did not answer in time.")
	case errors.As(err, &lookup):
		return Errorf(Unavailable, "The PMS's host name could not be found. Check the address.")
	case errors.As(err, &certificate):
		return Errorf(Refused, "The PMS's certificate is not trusted.")
	case errors.As(err, &operation) && operation.Op == "dial":
		return Errorf(Unavailable, "The PMS could not be reached.")
	}
	return Errorf(Unavailable, "The connection to the PMS broke before its reply was complete.")
}
