package fake

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Values that the fake servers hold or demand, and that must never be stored, logged or shown.
const (
	Password = "fake-pms-password-7c41e9" // every password and signing secret
	APIKey   = "fake-pms-api-key-52d0b3"
	Token    = "fake-pms-token-9a6f18" // issued at sign-in
	SSN      = "000-55-0142"
	Licence  = "D555-0100-FAKE"
	GateCode = "7391550186"
)

// ErrorText is what the fakes' errors say. Like some real ones, it quotes what it should not.
const ErrorText = "failed for " + Password + " " + APIKey + " at record " + SSN + " " + GateCode

// Server is a fake PMS.
type Server interface {
	http.Handler
	// Settings returns what connects to the server when it is served at address.
	Settings(address string) map[string]string
	// UnitID and TenantID return the ids that the connector reports for a unit and its tenant.
	UnitID(Unit) string
	TenantID(Unit) string
}

// FaultKind is a way for a call to go wrong.
type FaultKind uint8

// The faults. Each fake gives them in its vendor's form.
const (
	Throttle   FaultKind = iota // 429, asking for a wait of ThrottleWait
	Outage                      // 503
	ErrorIn200                  // HTTP 200 with an error in the body
	Reject                      // the credentials are refused
	CutOff                      // the connection closes half-way through the reply
)

// ThrottleWait is how long a throttled caller is asked to wait.
const ThrottleWait = 30 * time.Second

// Fault spoils calls: it lets After calls through and then spoils Times of them, or all the rest if Times is 0.
type Fault struct {
	Kind         FaultKind
	After, Times int
}

// Inject queues a fault behind any others.
func (f *Facility) Inject(fault Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = append(f.faults, fault)
}

// Heal removes every fault.
func (f *Facility) Heal() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = nil
}

// OnReply sets a hook, or nil for none, that runs when a reply has been made but not yet
// sent. It may block, and may change the facility: the reply is then stale.
func (f *Facility) OnReply(hook func(*http.Request)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.onReply = hook
}

// Reply is a fake's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Protocol is one vendor's way of presenting a facility.
type Protocol struct {
	// Answer must not keep or change the state, or call the facility.
	Answer func(r *http.Request, body []byte, state *State) Reply
	// Fail gives the vendor's form of a failure with this status. 200 asks for an error inside a success.
	Fail func(status int, state *State) Reply
}

// Handler serves the facility, with its faults, in a vendor's protocol.
func (f *Facility) Handler(protocol Protocol) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil {
			http.Error(w, "unreadable request", http.StatusBadRequest)
			return
		}
		reply, sent, hook := f.reply(protocol, r, body)
		if hook != nil {
			hook(r)
		}
		maps.Copy(w.Header(), reply.Header)
		w.Header().Set("Content-Length", strconv.Itoa(len(reply.Body)))
		w.WriteHeader(reply.Status)
		_, _ = w.Write(reply.Body[:sent]) // a caller that has gone needs no reply
	})
}

var faultStatus = map[FaultKind]int{
	Throttle: http.StatusTooManyRequests, Outage: http.StatusServiceUnavailable,
	ErrorIn200: http.StatusOK, Reject: http.StatusUnauthorized,
}

func (f *Facility) reply(protocol Protocol, r *http.Request, body []byte) (reply Reply, sent int, hook func(*http.Request)) {
	now := f.now()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Now = now
	kind, spoiled := f.nextFault()
	if !spoiled || kind == CutOff {
		reply = protocol.Answer(r, body, &f.state)
	} else {
		reply = protocol.Fail(faultStatus[kind], &f.state)
	}
	if reply.Status == http.StatusTooManyRequests && reply.Header.Get("RateLimit-Reset") == "" {
		reply.Header.Set("Retry-After", strconv.Itoa(int(ThrottleWait.Seconds())))
	}
	if spoiled && kind == CutOff {
		return reply, len(reply.Body) / 2, f.onReply
	}
	return reply, len(reply.Body), f.onReply
}

func (f *Facility) nextFault() (FaultKind, bool) {
	if len(f.faults) == 0 {
		return 0, false
	}
	fault := &f.faults[0]
	if fault.After > 0 {
		fault.After--
		return 0, false
	}
	kind := fault.Kind
	if fault.Times--; fault.Times == 0 {
		f.faults = slices.Delete(f.faults, 0, 1)
	}
	return kind, true
}

// Page returns up to size items from offset.
func Page[T any](items []T, offset, size int) []T {
	offset = min(max(offset, 0), len(items))
	return items[offset:min(offset+size, len(items))]
}

// Each presents every item. The result is never nil, so that JSON shows an empty list.
func Each[T, R any](items []T, present func(T) R) []R {
	presented := make([]R, len(items))
	for i, item := range items {
		presented[i] = present(item)
	}
	return presented
}
