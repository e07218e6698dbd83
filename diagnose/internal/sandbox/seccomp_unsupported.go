//go:build linux && !amd64 && !arm64

package sandbox

import "errors"

// A supervisor needs a table of the architecture's system calls, and this architecture has no such table.
// So no box is supervised here, and the hooks ask instead. seccomp_linux.go describes these functions.
type supervisor struct{}

func superviseThread(*Box, bool) *supervisor { return nil }

func newSupervisor(*Box, func() (int, error)) (*supervisor, error) { return nil, errors.ErrUnsupported }

func encodedFilter() string { return "" }

func (*supervisor) close() {}
