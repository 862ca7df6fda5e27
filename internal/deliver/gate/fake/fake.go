// Package fake holds what the fake gate systems share: their entries, and the ways in which a call goes wrong.
package fake

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Secret is every key and password that the fakes demand.
const Secret = "fake-gate-secret-5b17d2"

// ThrottleWait is how long a throttled caller is asked to wait.
const ThrottleWait = 30 * time.Second

// Entry is one code on a fake gate.
type Entry struct {
	ID               int64
	Name, Unit, Code string
	Tenant, Console  bool
	Sent             bool // it came by a call, and was not entered at the gate
	Suspended        bool
	Unseen           bool // it is on its way to the keypad or, if Leaving, off it, until it is next read
	Leaving          bool
	Fault            string
}

// Press is one code typed at the keypad. Entry is 0 if it was refused.
type Press struct {
	Entry int64
	At    time.Time
}

// State is all that is on a gate.
type State struct {
	Now     time.Time
	Entries []*Entry
	Presses []Press
	Writes  int
	Sent    int // bytes, in all replies
}

// Add puts an entry on the gate, with an id that no earlier fake is likely to have given.
func (s *State) Add(e Entry) *Entry {
	e.ID = 1 + rand.Int64N(1<<50)
	s.Entries = append(s.Entries, &e)
	return &e
}

// Find returns the first entry that passes a test, or nil.
func (s *State) Find(test func(*Entry) bool) *Entry {
	if at := slices.IndexFunc(s.Entries, test); at >= 0 {
		return s.Entries[at]
	}
	return nil
}

// Remove takes off the entries that pass a test.
func (s *State) Remove(test func(*Entry) bool) { s.Entries = slices.DeleteFunc(s.Entries, test) }

func (e *Entry) works() bool { return !e.Suspended && !e.Leaving && e.Fault == "" }

// Fault is a way for a call to go wrong. The zero Fault is none.
type Fault uint8

// The faults.
const (
	Throttle  Fault = iota + 1 // 429
	Outage                     // 503
	Reject                     // the credentials are refused
	Nonsense                   // 200, with a page that is not JSON
	Hang                       // no reply, until the caller gives up
	LoseReply                  // a write is made, and then the connection breaks
)

// Protocol is one vendor's way of presenting a gate. It answers with a status and something to write as JSON.
type Protocol func(r *http.Request, body []byte, s *State) (status int, reply any)

// Gate is a fake gate system.
type Gate struct {
	// Settings returns what connects to the gate when it is served at address.
	Settings func(address string) map[string]string

	now    func() time.Time
	answer Protocol

	mu      sync.Mutex
	state   State
	fault   Fault
	times   int
	onWrite func()
}

// New returns an empty gate.
func New(now func() time.Time, answer Protocol, settings func(string) map[string]string) *Gate {
	return &Gate{Settings: settings, now: now, answer: answer}
}

// Edit looks at or changes the gate, as someone at its own console would.
func (g *Gate) Edit(edit func(*State)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state.Now = g.now()
	edit(&g.state)
}

// Fail spoils that many calls, or all of them if times is 0, in place of any earlier fault.
func (g *Gate) Fail(fault Fault, times int) { g.Edit(func(*State) { g.fault, g.times = fault, times }) }

// OnWrite sets a hook that runs when a call has changed an entry, before it is answered.
func (g *Gate) OnWrite(hook func()) { g.Edit(func(*State) { g.onWrite = hook }) }

// Press types a code at the keypad, and reports whether the gate opens.
func (g *Gate) Press(code string) (opens bool) {
	g.Edit(func(s *State) {
		press := Press{At: s.Now}
		if e := s.Find(func(e *Entry) bool { return e.Code == code && e.works() }); e != nil {
			press.Entry, opens = e.ID, true
		}
		s.Presses = append(s.Presses, press)
	})
	return opens
}

// Working returns the codes that open the gate, in order.
func (g *Gate) Working() (codes []string) {
	g.Edit(func(s *State) {
		for _, e := range s.Entries {
			if e.works() {
				codes = append(codes, e.Code)
			}
		}
	})
	slices.Sort(codes)
	return codes
}

var faultStatus = map[Fault]int{Throttle: http.StatusTooManyRequests, Outage: http.StatusServiceUnavailable, Reject: http.StatusUnauthorized}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 1<<20)) // the protocol refuses what is cut short
	var fault Fault
	var status int
	var reply []byte
	var hook func()
	g.Edit(func(s *State) {
		if fault = g.fault; fault == 0 || fault == LoseReply {
			var answer any
			writes := s.Writes
			status, answer = g.answer(r, body, s)
			reply, _ = json.Marshal(answer) // the protocols give only what can be written
			if s.Sent += len(reply); s.Writes == writes {
				fault = 0
				return
			}
			hook = g.onWrite
		}
		if g.times--; g.times == 0 {
			g.fault = 0
		}
	})
	if hook != nil {
		hook()
	}
	switch fault {
	case 0:
	case Hang:
		<-r.Context().Done()
		return
	case LoseReply:
		panic(http.ErrAbortHandler)
	case Nonsense:
		status, reply = http.StatusOK, []byte("<html>Welcome to the car park</html>")
	default:
		status, reply = faultStatus[fault], body // like some real errors, it quotes what it should not
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "30")
	}
	w.WriteHeader(status)
	_, _ = w.Write(reply) // a caller that has gone needs no reply
}
