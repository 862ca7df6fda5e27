package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"hasp/internal/base/fault"
)

// maxTokenBytes is far more than the 32,767 characters that a cell can hold.
const maxTokenBytes = 1 << 20

// archive is a workbook's zip file. It is read here and not by excelize, whose row
// reader drops each cell's type and ends quietly, as if complete, at damaged XML.
type archive struct {
	parts    map[string]*zip.File
	unpacked uint64 // so far; two sheets can name the same part
}

func openArchive(data []byte) (*archive, error) {
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	a := &archive{parts: map[string]*zip.File{}}
	var total uint64
	for _, file := range files.File {
		// The zip reader fails if a part turns out longer than it claims.
		if total += min(file.UncompressedSize64, MaxUnpackedBytes+1); total > MaxUnpackedBytes {
			return nil, unpacksTooLarge()
		}
		a.parts[partKey(file.Name)] = file
	}
	return a, nil
}

func unpacksTooLarge() error {
	return fault.New(fault.TooLarge, "This workbook unpacks to more than the limit of %d MB. Save the sheet of units alone, or as CSV.", MaxUnpackedBytes>>20)
}

func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// element is an XML start tag.
type element xml.StartElement

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// walk calls open at each start tag of a part, and closed, if given, at each end tag with the text just before it.
func (a *archive) walk(name string, open func(element) error, closed func(name string, text []byte) error) error {
	file := a.parts[partKey(name)]
	if file == nil {
		return fmt.Errorf("part %s is missing", name)
	}
	if a.unpacked += file.UncompressedSize64; a.unpacked > MaxUnpackedBytes {
		return unpacksTooLarge()
	}
	part, err := file.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	limited := &io.LimitedReader{R: part}
	decoder := xml.NewDecoder(limited)
	var chars []byte
	for depth := 0; err == nil; {
		limited.N = maxTokenBytes
		var token xml.Token
		token, err = decoder.RawToken()
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			chars = chars[:0]
			err = open(element(t))
		case xml.CharData:
			chars = append(chars, t...)
		case xml.EndElement:
			depth--
			if closed != nil {
				err = closed(t.Name.Local, chars)
			}
			chars = chars[:0]
		}
		if limited.N == 0 || len(chars) > maxTokenBytes {
			return fault.New(fault.TooLarge, "This workbook holds a value longer than the limit of %d MB.", maxTokenBytes>>20)
		}
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		}
	}
	return err
}

// link is one part's reference to another.
type link struct{ kind, part string }

// links returns the parts that a part refers to, by id. The archive's own links are those of "".
func (a *archive) links(from string) (map[string]link, error) {
	dir, name := path.Split(from)
	links := map[string]link{}
	err := a.walk(path.Join(dir, "_rels", name+".rels"), func(e element) error {
		if target := e.attr("Target"); e.Name.Local == "Relationship" && len(links) < maxSheets*2 {
			if !path.IsAbs(target) {
				target = path.Join(dir, target)
			}
			links[e.attr("Id")] = link{path.Base(e.attr("Type")), target}
		}
		return nil
	}, nil)
	return links, err
}

func linkedPart(links map[string]link, kind string) string {
	for _, l := range links {
		if l.kind == kind {
			return l.part
		}
	}
	return ""
}
