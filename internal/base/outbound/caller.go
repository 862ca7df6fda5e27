package outbound

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

const (
	excerptLength = 600
	// Hiding every occurrence of a shorter secret would garble text, and so spell the secret out.
	minHiddenLength = 4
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
	Excerpt  string // the start of the reply, holding only fields that the caller reads
}

// Caller makes the calls of one piece of work, for one vendor account. It is not for concurrent use.
type Caller struct {
	client  *Client
	account *account
	record  func(Call)
	secrets []string
}

// Caller returns a caller. Those with the same account share its limit. record hears of every attempt, and may be nil.
func (c *Client) Caller(account string, limit Limit, record func(Call)) *Caller {
	return &Caller{client: c, account: c.account(account, limit), record: record}
}

// Now returns the time.
func (c *Caller) Now() time.Time { return c.client.options.Now() }

// Hide keeps a secret, such as a token issued during the work, out of recorded calls.
func (c *Caller) Hide(secret string) {
	if len(secret) >= minHiddenLength {
		c.secrets = append(c.secrets, secret)
	}
}

// Safe hides secrets and then cuts s to about limit bytes.
func (c *Caller) Safe(s string, limit int) string {
	for _, secret := range c.secrets {
		s = strings.ReplaceAll(s, secret, "[hidden]")
	}
	if len(s) > limit {
		s = s[:limit] + "…"
	}
	return strings.ToValidUTF8(s, "")
}

// Fetch makes a call within the account's limits, and retries it while it is Unavailable.
// read sees every reply, whatever its status. The excerpt is made from what read
// returns, so T must hold only fields that the caller needs.
func Fetch[T any](ctx context.Context, c *Caller, request Request, read func(Reply) (T, error)) (T, error) {
	var none T
	for attempt := 1; ; attempt++ {
		done, err := c.client.admit(ctx, c.account)
		if err != nil {
			return none, err
		}
		call := Call{Attempt: attempt, Started: c.Now()}
		reply, err := c.client.send(ctx, request)
		done()
		call.Status, call.Duration = reply.Status, c.Now().Sub(call.Started)
		var value T
		if err == nil {
			value, err = read(reply)
		}
		c.note(call, request, value, err)
		if err == nil {
			return value, nil
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Kind != Unavailable {
			return none, err
		}
		failure.RetryAfter = max(failure.RetryAfter, reply.wait(c.Now()))
		if request.Once || attempt == maxAttempts || failure.RetryAfter > betweenAttempts.Most {
			return none, err
		}
		if err := c.client.options.Wait(ctx, betweenAttempts.After(attempt, err)); err != nil {
			return none, err
		}
	}
}

func (c *Caller) note(call Call, request Request, read any, err error) {
	if c.record == nil {
		return
	}
	call.Endpoint = c.Safe(request.Endpoint, excerptLength)
	call.Params = c.Safe(cmp.Or(request.Params, request.Query.Encode()), excerptLength)
	if err != nil {
		call.Error = c.Safe(err.Error(), excerptLength)
	} else if !request.Private {
		excerpt, _ := json.Marshal(read) // what cannot be written has no excerpt
		call.Excerpt = c.Safe(string(excerpt), excerptLength)
	}
	c.record(call)
}
