package fakewire

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"hasp/internal/source/pms/fake"
)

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

// Server serves a facility, with its faults, in a vendor's protocol.
type Server struct {
	fake.Protocol
	Facility *Facility
}

// Notify returns the vendor's webhook about an event.
func (s Server) Notify(address, secret string, event fake.Event) (*http.Request, error) {
	return s.Webhook(s.Facility.Facility, address, secret, event)
}

var faultStatus = map[FaultKind]int{
	Throttle: http.StatusTooManyRequests, Outage: http.StatusServiceUnavailable,
	ErrorIn200: http.StatusOK, Reject: http.StatusUnauthorized,
}

func (s Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails in the fake
	kind, spoiled := s.Facility.nextFault()
	var reply fake.Reply
	s.Facility.With(func(state *fake.State) {
		if !spoiled || kind == CutOff {
			reply = s.Answer(r, body, state)
		} else {
			reply = s.Fail(faultStatus[kind], state)
		}
	})
	if reply.Status == http.StatusTooManyRequests && reply.Header.Get("RateLimit-Reset") == "" {
		reply.Header.Set("Retry-After", strconv.Itoa(int(ThrottleWait.Seconds())))
	}
	if hook := s.Facility.hook(); hook != nil {
		hook(r)
	}
	maps.Copy(w.Header(), reply.Header)
	w.Header().Set("Content-Length", strconv.Itoa(len(reply.Body)))
	w.WriteHeader(reply.Status)
	if spoiled && kind == CutOff {
		reply.Body = reply.Body[:len(reply.Body)/2]
	}
	_, _ = w.Write(reply.Body) // a caller that has gone needs no reply
}

func (f *Facility) hook() func(*http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.onReply
}

func (f *Facility) nextFault() (FaultKind, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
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
