// Package static holds the stylesheet and scripts, and serves them.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// Prefix is the path under which the files are served.
const Prefix = "/static/"

//go:embed *.css *.js *.svg *.LICENSE
var files embed.FS

// versions holds a digest of each file. Embedded files cannot fail to read.
var versions = sync.OnceValue(func() map[string]string {
	digests := map[string]string{}
	names, _ := fs.Glob(files, "*")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		digests[name] = fmt.Sprintf("%.6x", sha256.Sum256(content))
	}
	return digests
})

// URL returns a file's address, which changes whenever its content does.
func URL(name string) string { return Prefix + name + "?v=" + versions()[name] }

// Serve answers with a file. Browsers keep it for good if they asked for the current version.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	version, exists := versions()[name]
	if !exists {
		http.NotFound(w, r)
		return
	}
	if r.URL.Query().Get("v") == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name)
}
