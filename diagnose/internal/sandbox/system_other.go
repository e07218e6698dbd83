//go:build !unix

package sandbox

// No program runs in a box on these systems, since they cannot share memory with it.

const noFollow = 0

func hasWriteAccess(string) bool { return true }

func canSignal(int) bool { return true }
