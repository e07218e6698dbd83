//go:build linux && !amd64 && !arm64

package sandbox

// A supervisor needs the numbers of an architecture's system calls. Without them, the hooks ask.
type supervisor struct{}

func superviseThread(*Box) *supervisor { return nil }

func (*supervisor) close() {}
