package cover

// This file has a stand-in that serves in rtsearch itself. A probed program has runtime_linked.go instead.

// ownGoroutine returns the calling goroutine's [goroutineTest], which is a field of the runtime's g.
func ownGoroutine() *goroutineTest { return new(goroutineTest) }
