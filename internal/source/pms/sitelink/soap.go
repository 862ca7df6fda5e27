package sitelink

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

type service string

const (
	callCenter service = "CallCenterWs"
	reporting  service = "ReportingWs"
)

const busyWait = 15 * time.Second

// errNoData is also what SiteLink says when a read fails.
var errNoData = outbound.Errorf(outbound.NotFound, "SiteLink found no data (code -1).")

type param struct{ name, value string }

func (s source) call(ctx context.Context, to service, method string, params ...param) (dataSet, error) {
	namespace := "http://tempuri.org/CallCenterWs/" + string(to)
	var body bytes.Buffer
	fmt.Fprintf(&body, `%s<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body><%s xmlns=%q>`,
		xml.Header, method, namespace)
	for _, p := range slices.Concat([]param{
		{"sCorpCode", s.Settings[corpCode]},
		{"sLocationCode", s.Settings[locationCode]},
		{"sCorpUserName", s.Settings[userName] + ":::" + s.Settings[licenceKey]},
		{"sCorpPassword", s.Settings[password]},
	}, params) {
		if err := xml.NewEncoder(&body).EncodeElement(p.value, xml.StartElement{Name: xml.Name{Local: p.name}}); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(&body, "</%s></soap:Body></soap:Envelope>", method)

	shown := make([]string, len(params))
	for i, p := range params {
		shown[i] = p.name + "=" + p.value
	}
	return outbound.Fetch(ctx, s.Caller, outbound.Request{
		Endpoint: method,
		Params:   strings.Join(shown, "&"),
		URL:      s.address(to),
		Body:     body.Bytes(),
		Header: http.Header{
			"Accept":       {"text/xml"},
			"Content-Type": {"text/xml; charset=utf-8"},
			"SOAPAction":   {strconv.Quote(namespace + "/" + method)},
		},
	}, readReply)
}

func (s source) address(to service) string {
	if to == callCenter {
		return s.Settings.URL("")
	}
	beside, _ := url.JoinPath(s.Settings.URL(""), "../ReportingWs.asmx") // the address was validated
	return cmp.Or(s.Settings[reportingURL], beside)
}

func readReply(reply outbound.Reply) (dataSet, error) {
	tables, err := parseDataSet(reply.Body)
	switch {
	case outbound.Is(err, outbound.Refused): // a SOAP fault, which comes as status 500
		return nil, err
	case reply.Status == http.StatusForbidden:
		return nil, outbound.Errorf(outbound.Refused, "SiteLink's firewall refused the call (status 403).")
	}
	if err := cmp.Or(pms.Peer.StatusError(reply.Status), err); err != nil {
		return nil, err
	}
	for _, rt := range tables["RT"] {
		code, err := strconv.Atoi(rt["Ret_Code"].Or(rt["Ret_Cod"]).String())
		if err != nil {
			return nil, pms.Peer.Lacks("return code")
		}
		// Some lists carry code 0 beside their rows; alone, it is a failure.
		if code < 0 || code == 0 && len(tables) == 1 {
			return nil, codeError(code)
		}
	}
	return tables, nil
}

func codeError(code int) error {
	switch code {
	case -89:
		return outbound.Errorf(outbound.BadCredentials, "SiteLink did not accept the API licence key (code -89).")
	case -97:
		return outbound.Errorf(outbound.BadCredentials, "SiteLink does not know this location code (code -97).")
	case -98:
		return outbound.Errorf(outbound.BadCredentials, "SiteLink did not accept the corporate code, user name or password (code -98).")
	case -90:
		return &outbound.Error{Kind: outbound.Unavailable, Message: "SiteLink is busy (code -90).", RetryAfter: busyWait}
	case -99:
		return outbound.Errorf(outbound.Unavailable, "SiteLink failed (code -99). Another program may be using the same API user.")
	case -95:
		return outbound.Errorf(outbound.NotFound, "SiteLink has no such record, or the licence does not cover this call (code -95).")
	case -1:
		return errNoData
	}
	return outbound.Errorf(outbound.Refused, "SiteLink refused the call (code %d).", code)
}
