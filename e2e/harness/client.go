package harness

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Client is a browser without JavaScript. It keeps cookies and follows redirects.
type Client struct {
	site   *Site
	http   http.Client
	header http.Header
}

// Visitor returns a client that has not signed in.
func (s *Site) Visitor() *Client {
	jar, err := cookiejar.New(nil)
	s.Must(err)
	return &Client{site: s, http: http.Client{Jar: jar}, header: http.Header{}}
}

// With returns the same client, sending one more header.
func (c Client) With(name, value string) *Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return &c
}

// On returns the same client with the same cookies, sent to another server as by a load balancer.
func (c Client) On(server *Site) *Client {
	c.site = server
	return &c
}

// NoRedirects returns the same client, stopping at the first response.
func (c Client) NoRedirects() *Client {
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &c
}

// HTMX returns the same client, asking as htmx does for a dialog or a button on the page at that path.
func (c *Client) HTMX(on string) *Client {
	return c.With("HX-Request", "true").With("HX-Target", "dialog#dialog").With("HX-Current-URL", c.site.URL+on)
}

// Cookies returns the cookies that the client holds.
func (c *Client) Cookies() []*http.Cookie { return c.http.Jar.Cookies(c.resolve("/")) }

// Get fetches a path, or a whole URL on the site.
func (c *Client) Get(path string) *Page {
	c.site.T.Helper()
	return c.Do(http.MethodGet, path, "", nil)
}

// Post sends exactly these fields, given as names and values in turn, as a script would.
func (c *Client) Post(path string, fields ...string) *Page {
	c.site.T.Helper()
	return c.post(path, valuesOf(fields))
}

func (c *Client) post(path string, values url.Values) *Page {
	c.site.T.Helper()
	return c.Do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(values.Encode()))
}

// Do sends any request.
func (c *Client) Do(method, path, contentType string, body io.Reader) *Page {
	c.site.T.Helper()
	request, err := http.NewRequestWithContext(c.site.T.Context(), method, c.resolve(path).String(), body)
	c.site.Must(err)
	maps.Copy(request.Header, c.header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.http.Do(request)
	c.site.Must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	c.site.Must(err)
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(content))
	c.site.Must(err)
	return &Page{
		Selection: document.Selection, Status: response.StatusCode, Header: response.Header,
		URL: response.Request.URL, Body: string(content), client: c,
	}
}

// resolve keeps every request on the site under test, whatever public URL it was told that it has.
func (c *Client) resolve(path string) *url.URL {
	given, err := url.Parse(path)
	c.site.Must(err)
	resolved, err := url.Parse(c.site.URL + given.RequestURI())
	c.site.Must(err)
	return resolved
}

func valuesOf(namesAndValues []string) url.Values {
	values := url.Values{}
	for i := 0; i < len(namesAndValues); i += 2 {
		values.Add(namesAndValues[i], namesAndValues[i+1])
	}
	return values
}
