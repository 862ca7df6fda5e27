// Package urlfeed reads any system that can publish its rent roll at a URL, as JSON or CSV.
package urlfeed

import (
	"context"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

const (
	auth       = "auth"
	user       = "user"
	secret     = "secret"
	headerName = "header"
)

var validHeader = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// Connector returns the feed connector.
func Connector() *pms.Connector {
	return &pms.Connector{
		Key:   "feed",
		Name:  "JSON or CSV feed (RSS and others)",
		Basis: "no vendor's specification: it reads the fields that you map",
		Fields: slices.Concat([]outbound.Field{
			{
				Key: outbound.BaseURL, Label: "Feed address", URL: true, Secret: true, Required: true,
				Help: "It must give every unit in one reply. It is kept secret, since it may hold a key.",
			},
			{Key: format, Label: "Format", Default: "json", Choices: []outbound.Choice{{Value: "json", Label: "JSON"}, {Value: "csv", Label: "CSV"}}},
			{Key: auth, Label: "Sign-in", Default: "none", Choices: []outbound.Choice{
				{Value: "none", Label: "None"},
				{Value: "bearer", Label: "Bearer token"},
				{Value: "basic", Label: "User name and password"},
				{Value: "header", Label: "Key in a header"},
			}},
			{Key: user, Label: "User name"},
			{Key: secret, Label: "Token, password or key", Secret: true},
			{Key: headerName, Label: "Header for the key", Default: "X-API-Key", Advanced: true},
		}, mappingFields),
		Schedule:      pms.QuarterHourly,
		AccountFields: []string{outbound.BaseURL},
		Readable:      func(settings outbound.Settings) pms.Reads { return Mapping(settings).Reads() },
		Check:         check,
		Source:        func(link *pms.Link) pms.Source { return source{link} },
	}
}

func check(settings outbound.Settings, problems *fault.Fields) {
	if settings[auth] != "none" && settings[secret] == "" {
		problems.Add(secret, "This sign-in needs a token, password or key.")
	}
	if settings[auth] == "basic" && settings[user] == "" {
		problems.Add(user, "This sign-in needs a user name.")
	}
	CheckHeader(settings, headerName, problems)
	Mapping(settings).Check(problems)
}

// CheckHeader adds a problem unless the setting is the name of an HTTP header.
func CheckHeader(settings outbound.Settings, key string, problems *fault.Fields) {
	if !validHeader.MatchString(settings[key]) {
		problems.Add(key, "A header's name has only letters, digits and dashes.")
	}
}

type source struct{ *pms.Link }

func (s source) Check(ctx context.Context) error {
	_, err := s.Roster(ctx, nil)
	return err
}

func (s source) Roster(ctx context.Context, _ []pms.Known) ([]pms.Unit, error) {
	request := outbound.Request{Endpoint: "GET feed", URL: s.Settings[outbound.BaseURL], Header: http.Header{}}
	switch s.Settings[auth] {
	case "bearer":
		request.Header = outbound.Bearer(s.Settings[secret])
	case "basic":
		request.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(s.Settings[user]+":"+s.Settings[secret])))
	case "header":
		request.Header.Set(s.Settings[headerName], s.Settings[secret])
	default:
		request.Anonymous = true
	}
	if s.Settings[format] == "csv" {
		request.Header.Set("Accept", "text/csv, */*")
	}
	return Mapping(s.Settings).Fetch(ctx, s.Link, request)
}
