package dashboard

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"time"

	"hasp/internal/app"
	"hasp/internal/ops/lease"
	"hasp/views/ui"
)

// repeatWindow is how long after a form has succeeded a copy of it is taken for a double click.
const repeatWindow = 10 * time.Second

// submissions remembers the forms lately sent to any server, so that a second copy
// gets the first one's answer and does not act again. The answer is nil until there is one.
type submissions struct{ answers lease.Board[*recording] }

func newSubmissions(a *app.App) submissions {
	return submissions{lease.NewBoard[*recording](a.DB, a.Key, "forms")}
}

func (s submissions) once(v *visit, h handler) error {
	if !v.r.PostForm.Has(ui.OnceField) || v.r.MultipartForm != nil {
		return h(v)
	}
	// The name is made with the secret key, because a form can hold a password.
	name := hex.EncodeToString(v.d.Key.Derive(fmt.Sprint("form ", v.session.Session.ID, v.htmx(), v.r.URL, v.r.PostForm.Encode())))
	for {
		claim, err := s.answers.Claim(v.ctx, name, nil)
		if err != nil {
			return err
		}
		if claim != nil {
			return answerFirst(v, h, claim)
		}
		answer, err := s.answers.Read(v.ctx, name)
		if err != nil {
			return err
		}
		if answer != nil {
			answer.replay(v.w)
			return nil
		}
		select {
		case <-time.After(lease.Poll):
		case <-v.ctx.Done():
			return v.ctx.Err()
		}
	}
}

func answerFirst(v *visit, h handler, claim *lease.Claim[*recording]) error {
	defer claim.Release()
	// A browser abandons its first request on the second click, and that must not undo the work.
	answer, first := &recording{Headers: http.Header{}}, *v
	first.w, first.ctx = answer, context.WithoutCancel(v.ctx)
	if err := h(&first); err != nil {
		return err
	}
	if answer.Status < http.StatusBadRequest {
		claim.Leave(answer, repeatWindow)
	}
	answer.replay(v.w)
	return nil
}

// recording is a response kept for sending more than once.
type recording struct {
	Status  int
	Headers http.Header
	Body    []byte
}

func (r *recording) Header() http.Header    { return r.Headers }
func (r *recording) WriteHeader(status int) { r.Status = status }

func (r *recording) Write(p []byte) (int, error) {
	r.Body = append(r.Body, p...)
	return len(p), nil
}

func (r *recording) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Headers)
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = w.Write(r.Body) // the client has gone, and there is nobody to tell
}
