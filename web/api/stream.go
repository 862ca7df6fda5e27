package api

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
)

// jsonWriter writes a document piece by piece, and nothing more after its first failure.
type jsonWriter struct {
	w   io.Writer
	err error
}

func (j *jsonWriter) raw(s string) {
	if j.err == nil {
		_, j.err = io.WriteString(j.w, s)
	}
}

func (j *jsonWriter) value(before string, value any) {
	data, err := json.Marshal(value)
	j.err = cmp.Or(j.err, err)
	if j.raw(before); j.err == nil {
		_, j.err = j.w.Write(data)
	}
}

// stream sends a reply whose data is written as it goes.
func (c *call) stream(r reply) {
	c.w.WriteHeader(r.status)
	if c.Method == http.MethodHead {
		return
	}
	buffer := bufio.NewWriter(c.w)
	envelope := jsonWriter{w: buffer}
	envelope.value(`{"message":`, r.Message)
	envelope.raw(`,"data":`)
	envelope.err = cmp.Or(envelope.err, r.streamData(buffer))
	envelope.value(`,"meta":`, r.Meta)
	envelope.raw("}")
	_ = buffer.Flush() // the client has gone if this fails
}
