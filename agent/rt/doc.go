// Package rt is the lowest package of the agent. It is the bridge to the Go
// runtime, and it holds the helpers that the other packages of the agent share.
//
// The agent cannot import the standard library, because the standard library
// calls the agent. So this package provides the little that the agent needs:
//
//   - atomics, stacks, the clock and facts about memory (runtime.go);
//   - unsafe views of strings, pointers and interfaces (memory.go), and a guard against unreadable memory (guard.go);
//   - hashes and string helpers (hash.go, strings.go);
//   - the parts of a file that a program shares with rtsearch (mapped.go, set.go);
//   - what the linker records about the program (linker.go), and with that, the
//     call from the scope that has led to a hook (scope.go, call.go);
//   - the test that a goroutine belongs to (test.go);
//   - the kinds of external call, which several packages share (backend.go).
//
// It is part of rtsearch's implementation, and not for import by other modules.
package rt
