//go:build linux && !amd64 && !arm64

package sandbox

import "errors"

// A supervisor needs the numbers of an architecture's system calls. Without them, the hooks ask.
type supervisor struct{}

func superviseThread(*Box, bool) *supervisor { return nil }

func newSupervisor(*Box, func() (int, error)) (*supervisor, error) { return nil, errors.ErrUnsupported }

func encodedFilter() string { return "" }

func (*supervisor) close() {}
