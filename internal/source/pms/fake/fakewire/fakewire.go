// Package fakewire holds what only the tests' fake servers need, so that the demo's does not bring it into the binary.
package fakewire

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"

	"hasp/internal/source/pms/fake"
)

// Secrets returns every value to search a database or a log for.
func Secrets() []string {
	return []string{fake.Password, fake.APIKey, fake.Token, fake.SSN, fake.Licence, fake.GateCode}
}

// Object is a JSON object.
type Object = map[string]any

// JSON returns a reply holding value.
func JSON(status int, value any) fake.Reply {
	body, err := json.Marshal(value)
	if err != nil {
		return fake.Reply{Status: http.StatusInternalServerError, Body: []byte(err.Error())}
	}
	return fake.Reply{Status: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}
}

// Post returns a webhook request holding value, and its body.
func Post(address string, value any) (*http.Request, []byte, error) {
	reply := JSON(http.StatusOK, value)
	r, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(reply.Body))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(r.Header, reply.Header)
	return r, reply.Body, nil
}

// Number reads a query parameter, or gives fallback when it is not a positive number.
func Number(r *http.Request, name string, fallback int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil && n > 0 {
		return n
	}
	return fallback
}

// OrNull returns value when condition holds, and JSON's null otherwise.
func OrNull(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}
