//go:build !linux

package sandbox

import (
	"errors"
	"os/exec"
)

// A confiner starts programs under the restrictions that the kernel enforces. On this system there are no such
// restrictions, so only the hooks confine a program. confiner_linux.go describes the methods.
type confiner struct{}

func newConfiner(*Box, bool) (*confiner, error) { return new(confiner), nil }

func (*confiner) supervises() bool { return false }

func (*confiner) start(cmd *exec.Cmd) error { return cmd.Start() }

func (*confiner) inheritableRuleset() (string, error) { return "", nil }

func (*confiner) filterFor(int) string { return "" }

func (*confiner) adopt(*Box, int, int) error { return errors.ErrUnsupported }

func (*confiner) close() {}
