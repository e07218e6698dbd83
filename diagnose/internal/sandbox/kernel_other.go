//go:build !linux

package sandbox

import (
	"errors"
	"os/exec"
)

// A kernel does nothing here, so the hooks alone refuse.
type kernel struct{}

func newKernel(*Box, bool) (*kernel, error) { return new(kernel), nil }

func (*kernel) supervises() bool { return false }

func (*kernel) start(cmd *exec.Cmd) error { return cmd.Start() }

func (*kernel) inheritableRuleset() (string, error) { return "", nil }

func (*kernel) filterFor(int) string { return "" }

func (*kernel) adopt(*Box, int, int) error { return errors.ErrUnsupported }

func (*kernel) close() {}

func isTempFile(int) bool { return false }

func exchange(string, string) error { return errors.ErrUnsupported }
