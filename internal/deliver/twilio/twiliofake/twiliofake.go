// Package twiliofake stands in for Twilio on loopback. It checks credentials, keeps the texts, and signs its callbacks.
package twiliofake

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
)

// The fake's only account.
const (
	AccountSID = "AC00000000000000000000000000000001"
	AuthToken  = "invented-token"
	Number     = "+12025550199"
)

// Text is one that was accepted.
type Text struct{ SID, To, Body, StatusCallback string }

// Server is a running fake.
type Server struct {
	t   testing.TB
	url string

	mu           sync.Mutex
	texts        []Text
	accepted     int
	status, code int
	beforeReply  func(Text, *http.Request)
}

// Start runs a fake until the test ends.
func Start(t testing.TB) *Server {
	s, mux := &Server{t: t}, http.NewServeMux()
	mux.HandleFunc("POST /2010-04-01/Accounts/"+AccountSID+"/Messages.json", s.send)
	listening := httptest.NewServer(mux)
	t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	s.url = listening.URL
	return s
}

// Settings returns those that reach it.
func (s *Server) Settings() outbound.Settings {
	return outbound.Settings{twilio.AccountSID: AccountSID, twilio.AuthToken: AuthToken, twilio.Sender: Number, outbound.BaseURL: s.url}
}

// Refuse answers every text with a status and a Twilio code, until it is given zeros.
func (s *Server) Refuse(status, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status, s.code = status, code
}

// BeforeReply sets what happens between accepting a text and saying so. If that calls Refuse, the text is kept but the reply denies it.
func (s *Server) BeforeReply(do func(Text, *http.Request)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.beforeReply = do
}

// Take returns the texts that were accepted since it was last called.
func (s *Server) Take() (texts []Text) {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts, s.texts = s.texts, nil
	return texts
}

func (s *Server) send(w http.ResponseWriter, r *http.Request) {
	t := Text{To: r.PostFormValue("To"), Body: r.PostFormValue("Body"), StatusCallback: r.PostFormValue("StatusCallback")}
	s.mu.Lock()
	status, code, beforeReply := s.status, s.code, s.beforeReply
	switch user, password, _ := r.BasicAuth(); {
	case user != AccountSID || password != AuthToken:
		status, code = http.StatusUnauthorized, 20003
	case r.PostFormValue("From") != Number && r.PostFormValue("MessagingServiceSid") == "":
		status, code = http.StatusBadRequest, 21606
	case !strings.HasPrefix(t.To, "+"):
		status, code = http.StatusBadRequest, 21211
	case status == 0:
		s.accepted++
		t.SID = fmt.Sprintf("SM%032d", s.accepted)
		s.texts = append(s.texts, t)
	}
	s.mu.Unlock()

	if status == 0 && beforeReply != nil {
		beforeReply(t, r)
		s.mu.Lock()
		status, code = s.status, s.code
		s.mu.Unlock()
	}
	if status != 0 {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"code": %d, "message": "Refused", "status": %d}`, code, status)
		return
	}
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintf(w, `{"sid": %q, "status": "queued", "num_segments": "1"}`, t.SID)
}

// Report sends a text's status callback, and returns the HTTP status of the answer.
func (s *Server) Report(t Text, status string, code int) int {
	form := url.Values{"MessageSid": {t.SID}, "MessageStatus": {status}, "To": {t.To}}
	if code != 0 {
		form.Set("ErrorCode", strconv.Itoa(code))
	}
	return s.call(t.StatusCallback, form)
}

// Reply passes on a text from a phone to the address that takes incoming texts.
func (s *Server) Reply(address, sid, from, body string) int {
	return s.call(address, url.Values{"MessageSid": {sid}, "From": {from}, "To": {Number}, "Body": {body}})
}

func (s *Server) call(address string, form url.Values) int {
	mac := hmac.New(sha1.New, []byte(AuthToken))
	mac.Write([]byte(address))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		mac.Write([]byte(name + form.Get(name)))
	}
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodPost, address, strings.NewReader(form.Encode()))
	request.RequestURI = ""
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set(twilio.SignatureHeader, base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
