package sheet

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// sniffBytes is how much of a file's start shows its encoding.
const sniffBytes = 4096

// decode returns a text file as UTF-8, and whether any of it was taken to be Windows-1252.
func decode(data []byte) (content string, assumed bool, err error) {
	if wide := wideEncoding(data); wide != nil {
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", false, err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) {
		return string(data), false, nil
	}
	// Line by line, because a file that two programs wrote to can hold both encodings.
	var out strings.Builder
	out.Grow(len(data))
	for line := range bytes.Lines(data) {
		if utf8.Valid(line) {
			out.Write(line)
			continue
		}
		for _, b := range line {
			out.WriteRune(charmap.Windows1252.DecodeByte(b))
		}
	}
	return out.String(), true, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, and UTF-16 also by its zero bytes.
func wideEncoding(data []byte) encoding.Encoding {
	start := string(data[:min(len(data), sniffBytes)])
	var zeros [2]int
	for i := range len(start) {
		if start[i] == 0 {
			zeros[i%2]++
		}
	}
	mostlyZero := func(side int) bool { return zeros[side] > len(start)/4 && zeros[1-side] < len(start)/16+1 }
	switch {
	case strings.HasPrefix(start, "\xff\xfe\x00\x00"), strings.HasPrefix(start, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(start, "\xff\xfe"), strings.HasPrefix(start, "\xfe\xff"), mostlyZero(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostlyZero(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// looksBinary tells a picture or an archive from text. Zero bytes do not count: exports pad with them.
func looksBinary(content string) bool {
	start := content[:min(len(content), sniffBytes)]
	controls := 0
	for _, b := range []byte(start) {
		if b != 0 && b < ' ' && strings.IndexByte("\t\n\r\f\x1b", b) < 0 {
			controls++
		}
	}
	return controls > len(start)/50
}
