package child

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/internal/job"
)

// A tree is a program with all that it has started. tree_unix.go describes the methods.
type tree struct {
	job         *job.Job
	leader      int // the id of the program
	keepOrphans bool
}

func startTree(cmd *exec.Cmd, start func(*exec.Cmd) error, keepOrphans bool) (tree, error) {
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	if !keepOrphans {
		// As on Unix, the user's Ctrl-C then reaches only rtsearch, and is not taken for a failure of the program.
		cmd.SysProcAttr.CreationFlags = syscall.CREATE_NEW_PROCESS_GROUP
	}
	j, err := job.Start(cmd, start)
	if err != nil {
		return tree{}, err
	}
	return tree{j, cmd.Process.Pid, keepOrphans}, nil
}

func (t tree) end() {
	if t.keepOrphans {
		t.job.Release()
	} else {
		t.job.Close()
	}
}

// signal passes on only SIGQUIT, to a program that has the event for it. Windows cannot send a signal to one process.
// A program that keeps its orphans gets Ctrl-C and the closing of the window from the console, as rtsearch does.
func (t tree) signal(signal os.Signal) {
	if signal != syscall.SIGQUIT {
		return
	}
	name := windows.StringToUTF16Ptr(branch.QuitEventPrefix + strconv.Itoa(t.leader))
	if event, err := windows.OpenEvent(windows.EVENT_MODIFY_STATE, false, name); err == nil {
		_ = windows.SetEvent(event) // if this fails, the caller kills the program after its grace period
		_ = windows.CloseHandle(event)
	}
}

func (t tree) prepareKill() (kill func()) { return t.job.Kill }

func (t tree) memory() uint64 { return t.job.Memory() }

func (t tree) cpuTime() time.Duration { return t.job.CPUTime() }

func exitOf(state *os.ProcessState, killed bool) Exit {
	code := state.ExitCode()
	killed = killed && code == job.KilledCode
	return Exit{Code: code, Signaled: killed, Killed: killed}
}
