//go:build !linux && !windows

package process

// CommandLine returns nil, because the arguments of a process are not read here.
func CommandLine(int) []string { return nil }
