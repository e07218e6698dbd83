//go:build !unix

package sandbox

// No program runs in a box on these systems, because rtsearch cannot share a mapped file with a program there.
// These declarations only let the package compile. system_unix.go describes them.

const noFollowFlag = 0

func hasWriteAccess(string) bool { return true }

func canSignal(int) bool { return true }
