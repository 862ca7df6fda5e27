package pmssynctest

import (
	"net/http"
	"strings"
	"sync"
)

// Stall keeps back the PMS's first reply to a path, until release is called.
func (s *Site) Stall(path string) (reached <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	s.PMS.OnReply(func(r *http.Request) {
		if strings.Contains(r.URL.Path, path) {
			s.PMS.OnReply(nil)
			close(arrived)
			<-released
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	s.T.Cleanup(release)
	return arrived, release
}
