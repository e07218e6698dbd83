//go:build !unix

package gocmd

import "os/exec"

// cancelWithChildren has nothing to add: Ctrl-C reaches all of a console's processes.
func cancelWithChildren(*exec.Cmd) {}
