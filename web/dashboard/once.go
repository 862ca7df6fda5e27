package dashboard

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"hasp/views/ui"
)

// repeatWindow is how long after a form has succeeded a copy of it is taken for a double click.
const repeatWindow = 10 * time.Second

// submissions remembers the forms lately sent to this server, so that a
// second copy gets the first one's answer and does not act again.
type submissions struct{ recent sync.Map }

type submission struct {
	sync.Mutex
	answer *recording // once it has succeeded
}

func (s *submissions) once(v *visit, h handler) error {
	if !v.r.PostForm.Has(ui.OnceField) || v.r.MultipartForm != nil {
		return h(v)
	}
	key := sha256.Sum256(fmt.Append(nil, v.session.Session.ID, v.htmx(), v.r.URL, v.r.PostForm.Encode()))
	entry, _ := s.recent.LoadOrStore(key, &submission{})
	sent := entry.(*submission)
	sent.Lock()
	defer sent.Unlock()
	if sent.answer != nil {
		sent.answer.replay(v.w)
		return nil
	}
	defer func() { time.AfterFunc(repeatWindow, func() { s.recent.CompareAndDelete(key, sent) }) }()

	// A browser abandons its first request on the second click, and that must not undo the work.
	answer, first := &recording{header: http.Header{}}, *v
	first.w, first.ctx = answer, context.WithoutCancel(v.ctx)
	if err := h(&first); err != nil {
		return err
	}
	if answer.status < http.StatusBadRequest {
		sent.answer = answer
	}
	answer.replay(v.w)
	return nil
}

// recording is a response kept for sending more than once.
type recording struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recording) Header() http.Header    { return r.header }
func (r *recording) WriteHeader(status int) { r.status = status }

func (r *recording) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(cmp.Or(r.status, http.StatusOK))
	_, _ = w.Write(r.Bytes()) // the client has gone, and there is nobody to tell
}
