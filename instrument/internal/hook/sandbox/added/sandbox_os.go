//go:build ignore

// This file is added to package os, in a build for the sandbox.

package os

// rtsearch_isOwnBinary reports whether name is the program's executable, or the name that started it.
func rtsearch_isOwnBinary(name string) bool {
	self, _ := Executable()
	return name == self || len(Args) > 0 && name == Args[0]
}
