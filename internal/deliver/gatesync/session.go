package gatesync

import (
	"sync"
	"time"

	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
)

// session is an open gate. It outlasts a round, so that a driver need not sign in and find its bearings for each change.
type session struct {
	keypad     string // its ULID, since an id can be used again
	generation int64
	gate       gate.Gate
	calls      []domain.Call // not yet stored
	called     bool          // in this round
	askedAt    time.Time     // for openings, in vain
}

// sessions holds those that no round is using. Losing one costs only a few calls.
type sessions struct {
	mu   sync.Mutex
	idle map[domain.EntryPointID]*session
}

// take returns the keypad's session, or nil if it has none with its present settings.
func (s *sessions) take(k *domain.Keypad) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.idle[k.ID]
	delete(s.idle, k.ID)
	if found == nil || found.generation != k.Generation || found.keypad != k.ULID {
		return nil
	}
	return found
}

func (s *sessions) keep(id domain.EntryPointID, open *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle[id] = open
}

// resume gives the round its gate.
func (r *round) resume() error {
	if r.session = r.sessions.take(&r.keypad); r.session != nil {
		return nil
	}
	r.session = &session{keypad: r.keypad.ULID, generation: r.keypad.Generation}
	settings, err := r.settingsOf(&r.keypad)
	if err != nil {
		return err
	}
	opened := r.session
	opened.gate = r.open(&r.keypad, r.driver, settings, func(call domain.Call) { opened.calls, opened.called = append(opened.calls, call), true })
	return nil
}
