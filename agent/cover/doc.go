// Package cover records what each test of a test binary does: which statements it reaches,
// which external calls it makes, and how it ends. rtsearch localize, mutate and monkey use that.
//
// All of it goes into a [File] (file.go). Hooks on package testing report each test (tests.go).
// Each goroutine works for one test at a time (goroutine.go), in whose bitmap the probes of
// statements set bits (probe.go), and to which its external calls are credited (call.go).
//
// It is a part of the agent, and is not linked into a build for a search.
// It is part of rtsearch's implementation, and not for import by other modules.
package cover
