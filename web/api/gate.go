package api

import (
	"bytes"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/report/portfolio"
)

type listedEntryPointData struct {
	ID         string                `json:"id"`
	Name       string                `json:"name"`
	Type       domain.EntryPointType `json:"type"`
	LocationID string                `json:"location_id"`
	HasKeypad  bool                  `json:"has_keypad"`
}

func (a *api) listEntryPoints(c *call) (reply, error) {
	type placed = domain.Placed[domain.EntryPoint]
	return listed(c, c.query(), "Entry points listed.", func(q portfolio.Query) (list portfolio.List[placed], err error) {
		list.Rows, list.Total, err = a.Gates.EntryPoints(c.Context(), q.Scope, q.Location, q.Page)
		return list, err
	}, func(p placed) listedEntryPointData {
		return listedEntryPointData{p.Found.ULID, p.Found.Name, p.Found.Type, p.Location.ULID, p.Found.HasKeypad}
	})
}

type codeData struct {
	Code        string     `json:"code"`
	Name        string     `json:"name"`
	Kind        string     `json:"kind"`
	Units       []string   `json:"units"`
	Until       *string    `json:"until"`
	AccessHours *hoursData `json:"access_hours"`
}

func (a *api) listCodes(c *call) (reply, error) {
	q := c.query()
	format, key := q.filter("format")
	if format = strings.ToLower(format); format != "" && format != "csv" && format != "json" {
		q.problems.Add(key, "Send csv or json.")
	}
	if err := q.finish(); err != nil {
		return reply{}, err
	}
	codes, err := a.Gates.Collect(c.Context(), c.bearer.Reach, c.id("id"))
	if err != nil {
		return reply{}, err
	}
	rows := make([]codeData, len(codes))
	for i, code := range codes {
		rows[i] = codeData{code.Code.Digits(), code.Name, code.Kind(), append([]string{}, code.Units...), instant(code.Until), hoursOf(code.Through...)}
	}
	r := ok("Codes listed.", rows)
	if r.Meta.Warnings = q.warnings; format == "csv" {
		var body bytes.Buffer
		err = gatesync.WriteCSV(&body, codes)
		r.body, r.contentType = body.Bytes(), "text/csv; charset=utf-8"
	}
	return r, err
}

type passData struct {
	ID          string            `json:"id"`
	Kind        domain.PassKind   `json:"kind"`
	Name        string            `json:"name"`
	Status      domain.PassStatus `json:"status"`
	LocationID  string            `json:"location_id"`
	UnitID      *string           `json:"unit_id"`
	PhoneNumber *string           `json:"phone_number"`
	Email       *string           `json:"email"`
	From        *string           `json:"from"`
	Until       *string           `json:"until"`
}

func (a *api) listPasses(c *call) (reply, error) {
	return listed(c, c.query(), "Passes listed.", func(q portfolio.Query) (list portfolio.List[domain.ListedPass], err error) {
		list.Rows, list.Total, err = a.GateReports.PassesIn(c.Context(), q.Scope, q.Location, q.Page)
		return list, err
	}, func(p domain.ListedPass) passData {
		return passData{p.ULID, p.Kind, p.Name, p.Status, p.Place.ULID, text.OrNil(p.UnitULID), text.OrNil(p.Phone), text.OrNil(p.Email), instant(p.From), instant(p.Until)}
	})
}

func (a *api) signInPass(c *call, body *object, ulid string) (reply, error) {
	if err := body.finish(); err != nil {
		return reply{}, err
	}
	issued, pass, err := a.Tokens.ForPass(c.Context(), c.bearer, ulid)
	first, last, _ := strings.Cut(pass.Name, " ")
	return tokenReply(body, issued, userData{pass.ULID, string(domain.PassVisitor), text.OrNil(first), text.OrNil(last)}), err
}
