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

// peakMegabytes is the most memory that a process has held. It is zero once the process has gone, and other than on Linux.
func peakMegabytes(process *os.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	peak := peakMemory.FindSubmatch(status)
	if peak == nil {
		return 0
	}
	kilobytes, _ := strconv.Atoi(string(peak[1]))
	return kilobytes * 1024 / 1_000_000
}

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
	megabytes := peakMegabytes(server.Process)
	if megabytes == 0 {
		e.b.Log("memory is measured only on Linux")
		return
	}
	report("Peak memory while serving "+text.Count(len(e.locations)*unitsPerLocation, "unit"), fmt.Sprint(megabytes, " MB"), "under 200 MB", megabytes < 200)
}
