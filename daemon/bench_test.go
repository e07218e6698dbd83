package daemon_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
)

// shop runs the example, while two visitors ask for a page again and again.
func shop(b *testing.B) user {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	free.Close()
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	var visitors sync.WaitGroup
	b.Cleanup(func() { visitors.Wait(); null.Close() })
	u := dial(b, listen(b, daemon.Config{Program: daemon.Program{
		Options: instrument.Options{Dir: "../examples/shop"},
		Args:    []string{"-addr", free.Addr().String()},
		Streams: daemon.Streams{NoInput: true, Stderr: null},
	}}), client.Dialer{})
	u.do(api.MethodFind, find("the shop is open"))
	for range 2 {
		visitors.Go(func() {
			for b.Context().Err() == nil {
				if reply, err := http.Get("http://" + free.Addr().String() + "/products/kettle"); err == nil {
					reply.Body.Close()
				}
			}
		})
	}
	return u
}

// timed reports the median and the slow end of an operation's times.
func timed(b *testing.B, operation func(i int)) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		operation(len(times))
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

// The round trip of a request that touches no program is the measure of the others.
func BenchmarkStatus(b *testing.B) {
	u := shop(b)
	timed(b, func(int) { u.do(api.MethodStatus, nil) })
}

func BenchmarkFindNext(b *testing.B) {
	u := shop(b)
	u.do(api.MethodFind, find("Only 3 left"))
	frames := 0
	timed(b, func(int) { frames += len(u.do(api.MethodNext, nil).Stop.Frames) })
	b.ReportMetric(float64(frames)/float64(b.N), "frames/op")
}

func BenchmarkQueryChange(b *testing.B) {
	u := shop(b)
	timed(b, func(i int) {
		u.do(api.MethodFind, watch(fmt.Sprint("absent ", i)))
		// This is answered only once the program has been resumed with the query.
		u.do(api.MethodAttend, api.AttendParams{On: i%2 == 0})
	})
}

// BenchmarkMemory reports the live heap after the first and the last tenth of its matches.
func BenchmarkMemory(b *testing.B) {
	u := shop(b)
	u.do(api.MethodFind, find("Only 3 left"))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	const matches = 50_000
	var early float64
	for b.Loop() {
		for i := range matches {
			if u.do(api.MethodNext, nil); i == matches/10 {
				early = heap()
			}
		}
	}
	late := heap()
	b.ReportMetric(early, "MB-at-5000")
	b.ReportMetric(late, "MB-at-50000")
	if b.ReportMetric(late/early, "growth"); late/early > 1.02 {
		b.Error("the heap grows")
	}
}
