package bench

import (
	"fmt"
	"os"
	"regexp"
	"strconv"

	"hasp/e2e/binary"
	"hasp/internal/base/text"
)

var peakMemory = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// reportMemory serves the estate from the real binary, loads it with pages from all over, and reads the most memory that it held.
func (e *estate) reportMemory(subjects []subject) {
	install := binary.New(e.b)
	install.Dir = e.Config.DataDir
	server := install.Serve()
	defer server.Stop()

	addresses := []string{server.URL + "/", server.URL + "/units"}
	for _, s := range subjects {
		addresses = append(addresses, server.URL+"/units?location="+s.location, server.URL+"/?location="+s.location,
			server.URL+"/units/"+s.unit, server.URL+"/search?q="+emailOf(s.person))
	}
	for range 4 {
		if _, failed := load(e.cookie, addresses...); failed > 0 {
			e.b.Fatalf("%d requests failed", failed)
		}
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
	if err != nil {
		e.b.Log("memory is measured only on Linux")
		return
	}
	kilobytes, err := strconv.Atoi(string(peakMemory.FindSubmatch(status)[1]))
	must(e.b, err)
	megabytes := kilobytes * 1024 / 1_000_000
	report("Peak memory while serving "+text.Count(len(e.locations)*unitsPerLocation, "unit"), fmt.Sprint(megabytes, " MB"), "under 200 MB", megabytes < 200)
}
