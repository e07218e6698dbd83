//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// performForSystem performs the actions that only Unix has.
func performForSystem(verb, a, b string) error {
	switch verb {
	case "kill-group":
		id, _ := strconv.Atoi(a)
		return syscall.Kill(-id, syscall.SIGTERM)
	case "orphan":
		return orphan(a, b)
	}
	return errors.New("no such verb")
}

// orphan leaves a process behind whose leader has exited. The kind says whether that process is in a new "group"
// or a new "session". If then is "kill", orphan also kills the group. The process inherits the descriptor 3, and
// ends by itself only when it reads EOF there.
func orphan(kind, then string) error {
	cmd := exec.Command("sh", "-c", "cat <&3 &")
	cmd.ExtraFiles = []*os.File{os.NewFile(3, "socket")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: kind == "group", Setsid: kind == "session"}
	if err := cmd.Run(); err != nil || then != "kill" {
		return err
	}
	return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
}
