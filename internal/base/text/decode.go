package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
)

// Decode returns a text file's content without its byte order mark. Assumed
// says that it was not Unicode, and was taken to be Windows-1252.
func Decode(data []byte) (content string, assumed bool, err error) {
	name := strings.TrimSuffix(chardet.Detect(data).Charset, "-SIG")
	// A few accented names are too little for it to go on: it takes UTF-8 with one é for a Mac's code page.
	if !strings.HasPrefix(name, "UTF") {
		if name, assumed = "UTF-8", !utf8.Valid(data); assumed {
			name = "Windows-1252"
		}
	}
	encoding, err := lookup.LookupEncoding(name)
	if encoding == nil {
		return "", false, fmt.Errorf("the encoding %s cannot be read: %w", name, err)
	}
	data, err = encoding.NewDecoder().Bytes(data)
	return strings.TrimLeft(string(data), "\ufeff"), assumed, err
}
