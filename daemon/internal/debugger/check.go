//go:build (!windows || amd64 || exp.winarm64) && !darwin && !debugserver

package debugger

// Check returns an error if rtsearch is known to have no debugger here.
func Check() error { return nil }
