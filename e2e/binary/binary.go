// Package binary runs the real hasp command, for tests that need a process of its own: to kill, to starve, or to run twice.
package binary

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// timeout is generous because it is used up only by a test that fails.
const timeout = 2 * time.Minute

var buildDir string

// Main runs a package's tests and then removes the binary. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	os.RemoveAll(buildDir)
}

// build compiles the command once, and without the race detector whatever the tests have.
var build = sync.OnceValues(func() (path string, err error) {
	if buildDir, err = os.MkdirTemp("", "hasp-binary-"); err != nil {
		return "", err
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	root := strings.TrimSpace(string(module))
	// go test reuses a result until something that the test itself has looked at changes.
	for _, source := range []string{"cmd", "internal", "migrations", "static", "views", "web"} {
		if err := filepath.WalkDir(filepath.Join(root, source), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	path = filepath.Join(buildDir, "hasp.exe") // Windows needs the suffix, and nothing else minds it
	compile := exec.Command("go", "build", "-race=false", "-ldflags=-s -w", "-o", path, "./cmd/hasp")
	compile.Dir = root
	if said, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build hasp: %w\n%s", err, said)
	}
	return path, nil
})

// Install is a data folder and the environment in which commands run on it.
type Install struct {
	T   testing.TB
	Dir string
	Env []string // NAME=value, such as HASP_DATABASE; the test's own HASP_ variables are not passed on
}

// New returns an install with an empty data folder.
func New(t testing.TB, env ...string) *Install { return &Install{T: t, Dir: t.TempDir(), Env: env} }

// Command returns a command that has not been started. It is killed if it outlives the test.
func (i *Install) Command(args ...string) *exec.Cmd {
	i.T.Helper()
	path, err := build()
	if err != nil {
		i.T.Fatal(err)
	}
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "HASP_") })
	command := exec.CommandContext(i.T.Context(), path, args...)
	command.Dir, command.Env = buildDir, slices.Concat(inherited, []string{"HASP_DATA=" + i.Dir}, i.Env)
	return command
}

// Run runs a command that must succeed, and returns its result.
func (i *Install) Run(args ...string) string {
	i.T.Helper()
	var complaints strings.Builder
	command := i.Command(args...)
	command.Stderr = &complaints
	result, err := command.Output()
	if err != nil {
		i.T.Fatalf("hasp %s: %v\n%s%s", strings.Join(args, " "), err, result, &complaints)
	}
	return strings.TrimSpace(string(result))
}

// Refuses runs a command that must exit 1 and give the reason.
func (i *Install) Refuses(reason string, args ...string) {
	i.T.Helper()
	said, err := i.Command(args...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || !strings.Contains(string(said), reason) {
		i.T.Fatalf("hasp %s should exit 1 and say %q, but gave %v:\n%s", strings.Join(args, " "), reason, err, said)
	}
}

// Eventually waits for something that another process is to bring about.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
