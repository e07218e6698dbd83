// Package owners has a line for each way in which work can come from a test. All its tests fail.
package owners

import "sync/atomic"

var sink atomic.Int64

func Visit(way string) {
	switch way {
	case "Parallel1":
		sink.Add(1) // want TestParallel/1
	case "Parallel2":
		sink.Add(1) // want TestParallel/2
	case "SetUp":
		sink.Add(1) // want TestParallel/1 TestParallel/2
	case "Goroutine1":
		sink.Add(1) // want TestParallel/1
	case "Goroutine2":
		sink.Add(1) // want TestParallel/2
	case "Timer1":
		sink.Add(1) // want TestParallel/1
	case "Timer2":
		sink.Add(1) // want TestParallel/2
	case "Own1":
		sink.Add(1) // want TestParallel/1
	case "Own2":
		sink.Add(1) // want TestParallel/2
	case "Parents1":
		sink.Add(1) // want TestParallel/1
	case "Parents2":
		sink.Add(1) // want TestParallel/2
	case "Shared1":
		sink.Add(1) // want TestParallel/1
	case "Shared2":
		sink.Add(1) // want TestParallel/2
	case "Secure1":
		sink.Add(1) // want TestParallel/1
	case "Secure2":
		sink.Add(1) // want TestParallel/2
	case "Range1":
		sink.Add(1) // want TestParallel/1
	case "Range2":
		sink.Add(1) // want TestParallel/2
	case "Select1":
		sink.Add(1) // want TestParallel/1
	case "Select2":
		sink.Add(1) // want TestParallel/2
	case "Receive1":
		sink.Add(1) // want TestParallel/1
	case "Receive2":
		sink.Add(1) // want TestParallel/2
	case "Late":
		sink.Add(1) // want TestLate
	case "Relayed":
		sink.Add(1) // want TestRelayed
	case "Raw":
		sink.Add(1) // want TestRawServer
	case "Child":
		sink.Add(1) // want TestChildProcess
	case "Bubble":
		sink.Add(1) // want TestBubble
	case "Nested":
		sink.Add(1) // want TestNested
	case "Seed":
		sink.Add(1) // want FuzzSeeds/seed#0
	case "Example":
		sink.Add(1) // want Example
	case "Main":
		sink.Add(1) // want none
	}
}

type Job struct {
	Way  string
	Done chan struct{}
}

func (j Job) run() {
	Visit(j.Way)
	close(j.Done)
}

func Range(jobs chan Job) {
	for job := range jobs {
		job.run()
	}
}

func Select(jobs chan Job, quit chan bool) {
	for {
		select {
		case job := <-jobs:
			job.run()
		case <-quit:
			return
		}
	}
}

func Receive(jobs chan Job) {
	for {
		job := <-jobs
		job.run()
	}
}
