package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"text/tabwriter"
	"time"

	"hasp/e2e/binary"
)

var table = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)

// TestMain prints the table once every benchmark has added its rows.
func TestMain(m *testing.M) {
	binary.Main(m)
	table.Flush()
}

// report adds a row. A miss is printed and fails nothing, since timings belong to the machine.
func report(work, measured, target string, holds bool) {
	verdict := "holds"
	if !holds {
		verdict = "MISSED"
	}
	fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", work, measured, target, verdict)
}

func reportRatio(work string, took, floor time.Duration, most float64) {
	ratio := float64(took) / float64(floor)
	report(work, fmt.Sprintf("%.2fx (%s against %s)", ratio, brief(took), brief(floor)), fmt.Sprintf("at most %gx", most), ratio <= most)
}

func brief(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func percentile(samples []time.Duration, p int) time.Duration {
	slices.Sort(samples)
	return samples[(len(samples)-1)*p/100]
}

// medians times two pieces of work in turn, so that whatever else the machine is doing slows both alike.
func medians(rounds int, first, second func(round int)) (time.Duration, time.Duration) {
	a, b := make([]time.Duration, rounds), make([]time.Duration, rounds)
	for round := range rounds {
		a[round] = timed(func() { first(round) })
		b[round] = timed(func() { second(round) })
	}
	return percentile(a, 50), percentile(b, 50)
}

// size reads a count from the environment, so that a smaller run can be asked for.
func size(name string, usual int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil && n > 0 {
		return n
	}
	return usual
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func reportSize(work, page string) {
	report(work, fmt.Sprint(len(page)/1000, " kB"), "under 300 kB", len(page) < 300_000)
}

// during repeats a probe for as long as some work takes, and returns the longest time that it gave.
func during(work func(), probe func() time.Duration) time.Duration {
	done, longest := make(chan struct{}), make(chan time.Duration)
	go func() {
		for most := probe(); ; most = max(most, probe()) {
			select {
			case <-done:
				longest <- most
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	work()
	close(done)
	return <-longest
}
