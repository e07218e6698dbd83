//go:build !unix

package trace

import "os/exec"

// control does nothing on a system with no controlling terminals.
func control(*exec.Cmd, int) {}
