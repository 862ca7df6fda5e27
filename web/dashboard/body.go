package dashboard

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"hasp/internal/base/fault"
	"hasp/internal/identity/permission"
)

const (
	maxFormBytes   = 1 << 20
	maxUploadBytes = 20 << 20
)

// run calls a handler. For a post it first reads the form, and sees that it acts only once.
func (v *visit) run(h handler) error {
	if !v.posted() {
		return h(v)
	}
	defer func() {
		if v.r.MultipartForm != nil {
			_ = v.r.MultipartForm.RemoveAll() // temporary files, which the system also clears
		}
	}()
	if err := v.readBody(); err != nil {
		return v.refuseBody(err)
	}
	return v.d.submissions.once(v, h)
}

func (v *visit) readBody() (err error) {
	multipart := strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/form-data")
	stated, slack := int64(maxFormBytes), int64(0)
	if multipart && v.actor.Can(permission.Manage) {
		stated, slack = maxUploadBytes, maxFormBytes // a file at the limit still has a form around it
	}
	body := v.r.Body
	v.r.Body = http.MaxBytesReader(v.w, body, stated+slack)
	if multipart {
		err = v.r.ParseMultipartForm(maxFormBytes)
	} else {
		err = v.r.ParseForm()
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		if stated == maxUploadBytes {
			// A browser that is cut off while sending shows its own error, and not the answer.
			_, _ = io.CopyN(io.Discard, body, 10*maxUploadBytes)
		}
		return fault.New(fault.TooLarge, "This is over the limit of %d MB.", stated>>20)
	}
	if err != nil {
		return fault.New(fault.Invalid, "The form did not arrive whole. Send it again.")
	}
	return storable("", v.r.PostForm)
}

// storable refuses text that no browser sends, and that a database would choke on.
func storable(path string, values url.Values) error {
	bad := func(s string) bool { return !utf8.ValidString(s) || strings.ContainsRune(s, 0) }
	refused := bad(path)
	for _, list := range values {
		refused = refused || slices.ContainsFunc(list, bad)
	}
	if refused {
		return fault.New(fault.Invalid, "This request holds something that is not text.")
	}
	return nil
}
