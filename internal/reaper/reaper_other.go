//go:build !linux

package reaper

// Intercept does nothing, since only on Linux can this process be the first.
func Intercept() {}
