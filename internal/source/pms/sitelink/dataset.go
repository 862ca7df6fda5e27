package sitelink

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

// dataSet is a .NET DataSet: rows by table name.
type dataSet map[string][]row

// row holds a row's columns. A null column is absent.
type row map[string]pms.Scalar

// columns are all that is kept of a reply, whose rows also hold social security numbers and gate codes.
var columns = strings.Fields(`Ret_Code Ret_Cod lngLastTimePolled
	UnitID sUnitName sUnit bRented bRentable dDeleted
	LedgerID TenantID dLeaseDate dMovedIn dPaidThru dcChargeBalance
	bGateLocked bOverlocked bPermanentGateLockout bNeverLockOut
	sFName sLName sCompany sEmail sMobile sPhone sCountryCodeMobile`)

func (d dataSet) by(table, column string) map[string]row {
	return pms.Index(d[table], func(r row) pms.Scalar { return r[column] })
}

func parseDataSet(body []byte) (dataSet, error) {
	broken := outbound.Errorf(outbound.Unreadable, "SiteLink's reply is cut off, or is not the XML expected.")
	decoder := xml.NewDecoder(bytes.NewReader(body))
	var tables dataSet
	var inSet bool
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && tables != nil {
			return tables, nil
		}
		if err != nil {
			return nil, broken
		}
		switch element := token.(type) {
		case xml.EndElement:
			inSet = false // rows are consumed whole, so only the set itself ends here
		case xml.StartElement:
			switch name := element.Name.Local; {
			case inSet:
				r, err := parseRow(decoder, element)
				if err != nil {
					return nil, broken
				}
				tables[name] = append(tables[name], r)
			case name == "Fault":
				return nil, outbound.Errorf(outbound.Refused, "SiteLink answered with a SOAP fault. Check the API and reporting addresses.")
			case name == "diffgram":
				tables = dataSet{}
			case name == "NewDataSet":
				tables, inSet = dataSet{}, true
			}
		}
	}
}

// parseRow reads columns from both child elements and attributes, since methods differ.
func parseRow(decoder *xml.Decoder, start xml.StartElement) (row, error) {
	var element struct {
		Columns []struct {
			XMLName xml.Name
			Text    string `xml:",chardata"`
		} `xml:",any"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return nil, err
	}
	r := row{}
	keep := func(name, value string) {
		if slices.Contains(columns, name) {
			r[name] = pms.ScalarOf(value)
		}
	}
	for _, attribute := range start.Attr {
		keep(attribute.Name.Local, attribute.Value)
	}
	for _, column := range element.Columns {
		keep(column.XMLName.Local, column.Text)
	}
	return r, nil
}
