package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/app/apptest"
	"hasp/web"
)

// Under the name hasp the test binary is the command itself, so that a shell script can call it.
func init() {
	if filepath.Base(os.Args[0]) == "hasp" {
		main()
	}
}

func TestTheAPIGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"bash", "curl", "jq", "node"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
			t.Skip(err)
		}
	}
	install := apptest.Open(t)
	server := httptest.NewServer(web.Router(install.App, nil))
	defer server.Close()

	guide, err := os.ReadFile("../../docs/api.md")
	install.Must(err)
	blocks := map[string]string{"sh": "hasp company add Harbor >/dev/null\nhasp location add Wharf --gate 'Main gate' >/dev/null\n"}
	for _, block := range regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$").FindAllStringSubmatch(string(guide), -1) {
		blocks[block[1]] += block[2]
	}

	dir := t.TempDir()
	self, err := os.Executable()
	install.Must(err)
	install.Must(os.Symlink(self, filepath.Join(dir, "hasp")))
	script := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", blocks["sh"])
	script.Dir, script.Stderr = dir, t.Output()
	script.Env = append(os.Environ(), "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"), "no_proxy=127.0.0.1",
		"HASP_URL="+server.URL, "HASP_DATA="+install.Config.DataDir, "HASP_DATABASE="+install.Config.Database)
	printed, err := script.Output()
	install.Must(err)
	if diff := cmp.Diff(blocks["text"], string(printed)); diff != "" || !strings.Contains(string(printed), "pms_lockout") {
		t.Errorf("the guide's commands printed something else:\n%s", diff)
	}
}
