// Package apitest calls the API over HTTP, and checks every reply against the OpenAPI document.
package apitest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/tidwall/gjson"

	"hasp/web/api"
)

// Document returns the API's OpenAPI document.
var Document = sync.OnceValue(func() *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(api.Document)
	if err != nil {
		panic(err)
	}
	return document
})

// Client holds one bearer token, or none.
type Client struct {
	T     testing.TB
	URL   string // of the server
	Token string
}

// With returns a client for another token.
func (c Client) With(token string) Client { return Client{c.T, c.URL, token} }

// Get fetches a path beneath the API's prefix. Headers are names and values in turn.
func (c Client) Get(path string, headers ...string) Reply {
	c.T.Helper()
	return c.Send("GET "+path, "", headers...)
}

// Send makes a request such as "PATCH /units", with a new Idempotency-Key unless the headers give one.
// It does not end the test, so goroutines may call it.
func (c Client) Send(methodAndPath, body string, headers ...string) Reply {
	c.T.Helper()
	reply := Reply{t: c.T, request: methodAndPath}
	method, path, _ := strings.Cut(methodAndPath, " ")
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+api.Prefix+path, strings.NewReader(body))
	if err == nil {
		request.Header.Set("Idempotency-Key", rand.Text())
		if c.Token != "" {
			request.Header.Set("Authorization", "Bearer "+c.Token)
		}
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		err = reply.fetch(request)
	}
	if err != nil {
		c.T.Errorf("%s: %v", methodAndPath, err)
	}
	return reply
}

// SignIn returns a client for the tenant whom a partner knows by that id.
func (c Client) SignIn(externalID string) Client {
	c.T.Helper()
	return c.With(c.Send("POST /auth/tenant-tokens", fmt.Sprintf(`{"external_tenant_id": %q}`, externalID)).Is(200).At("data.token"))
}

// Open opens a key envelope as the guide says to, with none of the server's own code.
func (c Client) Open(envelope string) (string, error) {
	sealed, err := base64.StdEncoding.DecodeString(envelope)
	if err != nil || len(sealed) < 12 {
		return "", fmt.Errorf("%q is not an envelope", envelope)
	}
	key, err := hkdf.Key(sha256.New, []byte(c.Token), nil, "hasp key envelope", 32)
	if err != nil {
		return "", err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return "", err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return "", err
	}
	plain, err := gcm.Open(nil, sealed[:12], sealed[12:], nil)
	return string(plain), err
}

// Reply is an answer that has been checked against the document.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// At returns the text of a part of the body, such as data.0.unit_id or data.#. Null is "null", and nothing is "".
func (r Reply) At(path string) string {
	if part := gjson.GetBytes(r.Body, path); part.Type != gjson.String {
		return part.Raw
	}
	return gjson.GetBytes(r.Body, path).Str
}

// Is ends the test unless the reply has that status. Parts are paths and their text in turn.
func (r Reply) Is(status int, parts ...string) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: got %d, want %d: %.600s", r.request, r.Status, status, r.Body)
	}
	for i := 0; i < len(parts); i += 2 {
		if got := r.At(parts[i]); got != parts[i+1] {
			r.t.Errorf("%s: %s is %s, want %s", r.request, parts[i], got, parts[i+1])
		}
	}
	return r
}

// Names checks that the reply is a 422 about that field, and no other.
func (r Reply) Names(field string) {
	r.t.Helper()
	r.Is(http.StatusUnprocessableEntity, "errors.@keys.0", field, "errors.@keys.#", "1")
}

func (r *Reply) fetch(request *http.Request) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	r.Status, r.Header = response.StatusCode, response.Header
	if r.Body, err = io.ReadAll(response.Body); err != nil {
		return err
	}
	route := routeOf(request)
	if route.Operation == nil {
		return Document().Components.Schemas["Error"].Value.VisitJSON(gjson.ParseBytes(r.Body).Value())
	}
	if route.Operation.Responses.Status(r.Status) == nil {
		return fmt.Errorf("the document does not list the status %d: %.600s", r.Status, r.Body)
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 r.Status, Header: r.Header, Body: io.NopCloser(bytes.NewReader(r.Body)),
	})
}

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	byPath := map[string]*regexp.Regexp{}
	for path := range Document().Paths.Map() {
		byPath[path] = regexp.MustCompile("^" + api.Prefix + regexp.MustCompile(`{\w+}`).ReplaceAllString(path, "[^/]+") + "$")
	}
	return byPath
})

func routeOf(request *http.Request) *routers.Route {
	for path, pattern := range patterns() {
		if pattern.MatchString(request.URL.EscapedPath()) {
			item := Document().Paths.Value(path)
			return &routers.Route{Spec: Document(), Path: path, PathItem: item, Method: request.Method, Operation: item.GetOperation(request.Method)}
		}
	}
	return &routers.Route{}
}
