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
	"github.com/rtsearch/rtsearch/instrument"
)

// startShop runs the example shop under a daemon, while two visitors ask for a page again and again.
func startShop(b *testing.B) testClient {
	// The listener only finds a free port for the shop.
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
	b.Cleanup(func() {
		visitors.Wait()
		null.Close()
	})
	d := listen(b, daemon.Config{Program: daemon.Program{
		Options: instrument.Options{Dir: "../examples/shop"},
		Args:    []string{"-addr", free.Addr().String()},
		Streams: daemon.Streams{NoInput: true, Stderr: null},
	}})
	c := dial(b, d)
	c.do(api.MethodFind, find("the shop is open"))
	for range 2 {
		visitors.Go(func() {
			for b.Context().Err() == nil {
				if reply, err := http.Get("http://" + free.Addr().String() + "/products/kettle"); err == nil {
					reply.Body.Close()
				}
			}
		})
	}
	return c
}

// reportLatency repeats an operation, and reports the median and the 99th percentile of its times.
func reportLatency(b *testing.B, operation func(i int)) {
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

// BenchmarkStatus times a request that does not touch the program, as a baseline for the other benchmarks.
func BenchmarkStatus(b *testing.B) {
	c := startShop(b)
	reportLatency(b, func(int) { c.do(api.MethodStatus, nil) })
}

func BenchmarkFindNext(b *testing.B) {
	c := startShop(b)
	c.do(api.MethodFind, find("Only 3 left"))
	frames := 0
	reportLatency(b, func(int) { frames += len(c.do(api.MethodNext, nil).Stop.Frames) })
	b.ReportMetric(float64(frames)/float64(b.N), "frames/op")
}

func BenchmarkQueryChange(b *testing.B) {
	c := startShop(b)
	reportLatency(b, func(i int) {
		c.do(api.MethodFind, findAsync(fmt.Sprint("absent ", i)))
		// This is answered only once the program has been resumed with the query.
		c.do(api.MethodAttend, api.AttendParams{On: i%2 == 0})
	})
}

// BenchmarkMemory reports the live heap after a tenth of its matches, and after all of them.
func BenchmarkMemory(b *testing.B) {
	c := startShop(b)
	c.do(api.MethodFind, find("Only 3 left"))
	liveHeapMB := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	const matches = 50_000
	var early float64
	for b.Loop() {
		for i := range matches {
			c.do(api.MethodNext, nil)
			if i == matches/10 {
				early = liveHeapMB()
			}
		}
	}
	late := liveHeapMB()
	b.ReportMetric(early, "MB-at-5000")
	b.ReportMetric(late, "MB-at-50000")
	b.ReportMetric(late/early, "growth")
	if late/early > 1.02 {
		b.Error("the heap grows")
	}
}
