package binary

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Server is a running hasp process. It is killed when the test ends.
type Server struct {
	URL     string
	Process *os.Process

	t      testing.TB
	exited chan struct{}
	exit   error
	output transcript
}

var ready = regexp.MustCompile(`Hasp is running at (\S+)\n`)

// Serve starts hasp serve on a free loopback port, and returns once it is ready.
func (i *Install) Serve(flags ...string) *Server {
	i.T.Helper()
	return i.Start("serve", flags...)
}

// Start is Serve for any command that serves.
func (i *Install) Start(name string, flags ...string) *Server {
	i.T.Helper()
	s := &Server{t: i.T, exited: make(chan struct{})}
	command := i.Command(append([]string{name, "--listen", "127.0.0.1:0"}, flags...)...)
	command.Stdout, command.Stderr = &s.output, &s.output
	if err := command.Start(); err != nil {
		i.T.Fatal(err)
	}
	s.Process = command.Process
	go func() {
		s.exit = command.Wait()
		close(s.exited)
	}()
	i.T.Cleanup(func() {
		if s.Kill(); i.T.Failed() {
			said := s.Output()
			i.T.Logf("the server at %s last said:\n%s", s.URL, said[max(0, len(said)-3000):])
		}
	})
	s.URL = s.Await(ready)[1]
	return s
}

// Await returns the groups of a pattern, once the server has printed or logged it.
func (s *Server) Await(pattern *regexp.Regexp) (groups []string) {
	s.t.Helper()
	Eventually(s.t, "the server says "+pattern.String(), func() bool {
		gone := s.hasExited()
		if groups = pattern.FindStringSubmatch(s.Output()); groups == nil && gone {
			s.t.Fatalf("the server exited with %v before it said %s", s.exit, pattern)
		}
		return groups != nil
	})
	return groups
}

// Output returns all that the server has printed and logged.
func (s *Server) Output() string { return s.output.String() }

// Kill ends the process with no warning, and waits until it has gone.
func (s *Server) Kill() {
	_ = s.Process.Kill() // it may have gone already
	<-s.exited
}

// Stop sends SIGTERM, and checks that the process then exits with success.
func (s *Server) Stop() {
	s.t.Helper()
	s.Terminate()
	s.Wait()
}

// Terminate sends SIGTERM, and does not wait.
func (s *Server) Terminate() {
	s.t.Helper()
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		s.t.Fatal(err)
	}
}

// Wait checks that the process exits with success.
func (s *Server) Wait() {
	s.t.Helper()
	if Eventually(s.t, "the server exits", s.hasExited); s.exit != nil {
		s.t.Fatalf("the server exited with %v", s.exit)
	}
}

func (s *Server) hasExited() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// transcript can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
