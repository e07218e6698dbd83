// Command work runs the workloads that test/bench times. Each line of its input has the name
// of a workload and a size, and it replies with the nanoseconds that the work took.
// If the environment variable CPUPROFILE names a file, it writes a CPU profile there.
//
// libraries.go has workloads that use real libraries, and loops.go has small loops that
// stress the probes. Every string expression here gets a probe, so even a rewrite that
// keeps the behaviour can change the figures.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// A workload prepares its input, which is not timed, and returns the work to time.
// The size is a number of repetitions or a length in bytes, depending on the workload.
type workload func(size int) func()

var workloads = map[string]workload{
	"go/printer":    formatGo,
	"html/template": renderPage,
	"encoding/json": roundTripJSON,
	"yq":            queryYAML,
	"index":         indexBytes,
	"cut":           cutLines,
	"cut-bytes":     cutByteLines,
	"read":          readLines,
	"grow":          growBuffers,
	"found":         indexBytesWithMatch,
	"matches":       matchAlways,
}

func main() {
	if path := os.Getenv("CPUPROFILE"); path != "" {
		check(pprof.StartCPUProfile(must(os.Create(path))))
		defer pprof.StopCPUProfile()
	}
	for {
		var name string
		var size int
		if _, err := fmt.Scan(&name, &size); err != nil {
			return
		}
		work := workloads[name](size)
		runtime.GC()
		start := time.Now()
		work()
		fmt.Println(time.Since(start).Nanoseconds())
		runtime.KeepAlive(sink)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
