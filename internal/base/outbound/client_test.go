package outbound

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const testKey = "key-8d21c0"

var testPeer = Peer{Noun: "PMS", Flag: "--allow-private-pms"}

var testNow = time.Date(2031, time.March, 9, 12, 0, 0, 0, time.UTC)

// bench is a client on a clock that moves only when it waits.
type bench struct {
	*Client
	limit Limit
	mu    sync.Mutex
	now   time.Time
	waits []time.Duration
	calls []Call
}

func newBench(t *testing.T, options Options) *bench {
	b := &bench{now: testNow}
	options.Now = func() time.Time { return b.now }
	options.Wait = func(ctx context.Context, d time.Duration) error {
		b.waits, b.now = append(b.waits, d), b.now.Add(d)
		return ctx.Err()
	}
	b.Client = NewClient(testPeer, options)
	t.Cleanup(b.Close)
	return b
}

func (b *bench) caller(key string) *Caller {
	caller := b.Caller(key, b.limit, func(call Call) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.calls = append(b.calls, call)
	})
	caller.Hide(key)
	return caller
}

type named struct{ Name string }

func (b *bench) get(ctx context.Context, request Request) error {
	_, err := Fetch(ctx, b.caller(testKey), request, DecodeJSON[named])
	return err
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answer(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func wantFailure(t *testing.T, err error, kind ErrorKind, words string) {
	t.Helper()
	if !Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %#v, want kind %d and %q", err, kind, words)
	}
}

func TestRetries(t *testing.T) {
	const s = time.Second
	for name, test := range map[string]struct {
		status        int
		header, value string
		kind          ErrorKind
		waits         []time.Duration
	}{
		"5xx backs off":              {502, "X-None", "", Unavailable, []time.Duration{2 * s, 4 * s, 8 * s}},
		"a wait in seconds":          {429, "Retry-After", "5", Unavailable, []time.Duration{5 * s, 5 * s, 8 * s}},
		"a wait until a date":        {503, "Retry-After", testNow.Add(40 * s).Format(http.TimeFormat), Unavailable, []time.Duration{40 * s, 4 * s, 8 * s}},
		"a reset at a Unix time":     {429, "RateLimit-Reset", fmt.Sprint(testNow.Unix() + 50), Unavailable, []time.Duration{50 * s, 4 * s, 8 * s}},
		"a long wait ends the run":   {429, "Retry-After", "3600", Unavailable, nil},
		"bad credentials stop":       {401, "Retry-After", "5", BadCredentials, nil},
		"a refusal is not retried":   {422, "X-None", "", Refused, nil},
		"nor is an unreadable reply": {200, "X-None", "", Unreadable, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, Options{AllowPrivate: true})
			err := b.get(t.Context(), Request{URL: serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set(test.header, test.value)
				w.WriteHeader(test.status)
			})})
			wantFailure(t, err, test.kind, "")
			if !slices.Equal(b.waits, test.waits) || len(b.calls) != len(test.waits)+1 {
				t.Errorf("made %d calls with waits %v, want waits %v", len(b.calls), b.waits, test.waits)
			}
			if failure, _ := errors.AsType[*Error](err); test.value == "3600" && failure.RetryAfter != time.Hour {
				t.Errorf("RetryAfter is %v, want an hour", failure.RetryAfter)
			}
		})
	}
}

func TestOneAttemptSaysWhetherItMayHaveArrived(t *testing.T) {
	closed := httptest.NewServer(answer("{}"))
	closed.Close()
	for address, want := range map[string]bool{
		serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }):                   true,
		serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }): false,
		closed.URL: false,
	} {
		b := newBench(t, Options{AllowPrivate: true})
		failure, _ := errors.AsType[*Error](b.get(t.Context(), Request{URL: address, Once: true}))
		if failure == nil || failure.Unanswered != want || len(b.calls) != 1 {
			t.Errorf("got %#v after %d calls, want Unanswered %v after 1", failure, len(b.calls), want)
		}
	}
}

func TestBackoffDoublesUpToItsMost(t *testing.T) {
	b := Backoff{First: time.Second, Most: time.Minute}
	for failures, want := range map[int]time.Duration{1: time.Second, 3: 4 * time.Second, 7: time.Minute, 5000: time.Minute} {
		if got := b.After(failures, nil); got != want {
			t.Errorf("after %d failures: got %v, want %v", failures, got, want)
		}
	}
	if got := b.After(1, &Error{RetryAfter: time.Hour}); got != time.Hour {
		t.Errorf("the vendor asked for an hour, and got %v", got)
	}
}

func TestASilentPMSTimesOut(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true, Timeout: 5 * time.Millisecond})
	err := b.get(t.Context(), Request{URL: serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })})
	wantFailure(t, err, Unavailable, "in time")
	if len(b.calls) != maxAttempts {
		t.Errorf("made %d attempts, want %d", len(b.calls), maxAttempts)
	}
}

func TestCancellingIsNotThePMSsFault(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := b.get(ctx, Request{URL: serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})})
	if !errors.Is(err, context.Canceled) || len(b.calls) != 1 {
		t.Errorf("got %v after %d calls, want the context's error after 1", err, len(b.calls))
	}
}

func TestRepliesAreCapped(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true, MaxBytes: 12})
	if err := b.get(t.Context(), Request{URL: serve(t, answer(`{"Name":"1"}`))}); err != nil {
		t.Errorf("a reply at the limit gave %v", err)
	}
	wantFailure(t, b.get(t.Context(), Request{URL: serve(t, answer(`{"Name":"12"}`))}), Unreadable, "limit of 12 bytes")
}

func TestRecordsHoldOnlyWhatIsRead(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true})
	address := serve(t, answer(`{"ssn":"000-55-0142","name":"`+testKey+strings.Repeat("é", 600)+`"}`))
	if err := b.get(t.Context(), Request{URL: address}); err != nil {
		t.Fatal(err)
	}
	if got := b.calls[0].Excerpt; !strings.HasPrefix(got, `{"Name":"[hidden]é`) || !strings.HasSuffix(got, "é…") || len(got) > excerptLength+3 {
		t.Errorf("the excerpt is %q", got)
	}
}

func TestErrorsDoNotQuoteTheURL(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true})
	address := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	err := b.get(t.Context(), Request{URL: address + "/in-the-path?key=in-the-query"})
	wantFailure(t, err, Unavailable, "broke")
	if told := fmt.Sprint(err, b.calls); strings.Contains(told, "in-the") {
		t.Errorf("the URL is in %s", told)
	}
}

func TestOneCallAtATimeForEachAccount(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true})
	b.limit = Limit{OneAtATime: true}
	var arrivals atomic.Int32
	arrived, release := make(chan struct{}), make(chan struct{})
	request := Request{URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		if arrivals.Add(1) == 1 {
			close(arrived)
			<-release
		}
		answer("{}")(w, r)
	})}
	first := make(chan error)
	go func() { first <- b.get(t.Context(), request) }()
	<-arrived

	if _, err := Fetch(t.Context(), b.caller("another account"), request, DecodeJSON[named]); err != nil {
		t.Errorf("another account's call gave %v", err)
	}
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := b.get(impatient, request); !errors.Is(err, context.DeadlineExceeded) || arrivals.Load() != 2 {
		t.Errorf("a second call gave %v with %d arrivals, want it kept waiting", err, arrivals.Load())
	}
	close(release)
	if err := errors.Join(<-first, b.get(t.Context(), request)); err != nil {
		t.Error(err)
	}
}

func TestNoMinuteExceedsTheRateLimit(t *testing.T) {
	b := newBench(t, Options{AllowPrivate: true})
	b.limit = Limit{PerMinute: 60}
	request := Request{URL: serve(t, answer("{}"))}
	for range 80 {
		if err := b.get(t.Context(), request); err != nil {
			t.Fatal(err)
		}
	}
	for limit, window := range map[int]time.Duration{60: time.Minute, 10: time.Second} {
		for i, call := range b.calls[limit:] {
			if span := call.Started.Sub(b.calls[i].Started); span < window {
				t.Fatalf("%d calls fell within %v", limit+1, span)
			}
		}
	}
}
