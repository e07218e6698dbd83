// Command work runs workloads. Each line of its input names one and gives its size, and
// it answers with the nanoseconds that the work took. CPUPROFILE names a file for a profile.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// A workload prepares an input of some size, and returns the work to time.
type workload func(size int) func()

var workloads = map[string]workload{
	"go/printer": formatGo, "html/template": renderPage, "encoding/json": recodeJSON, "yq": queryYAML,
	"index": indexBytes, "cut": cutLines, "cut-bytes": cutByteLines, "read": readLines, "grow": growBuffers, "found": indexFound,
	"matches": matchAlways,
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
		runtime.KeepAlive(total)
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
