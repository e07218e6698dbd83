//go:build !linux

package pid1

// Intercept does nothing, since only on Linux can this process be the first.
func Intercept() {}
