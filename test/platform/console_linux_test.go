// This file runs rtsearch for Windows under Wine, on a pseudo-terminal.

package platform

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

var underWine = flag.String("wine", "", "test the console of the command for Windows at this absolute `path`, under Wine")

// userEnv is the environment before the tests have got folders of their own. Wine finds its server by it.
var userEnv = os.Environ()

// windowsCommand returns a command that runs rtsearch for Windows in dir.
func windowsCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	if *underWine == "" {
		t.Skip("the test needs -wine")
	}
	wine, err := filepath.Abs("../../scripts/wine")
	must(t, err)
	cmd := commandOf(t, dir, wine, append([]string{*underWine}, args...)...)
	cmd.Env = userEnv
	return cmd
}

// startOnConsole runs rtsearch for Windows in dir, on a new terminal.
func startOnConsole(t *testing.T, dir string, args ...string) *console {
	t.Helper()
	cmd := windowsCommand(t, dir, args...)
	master, slave, err := pty.Open()
	must(t, err)
	defer slave.Close()
	must(t, pty.Setsize(master, &pty.Winsize{Rows: 200, Cols: 200}))
	// Wine sets these modes only at the first read, which a key may precede.
	modes, err := unix.IoctlGetTermios(int(slave.Fd()), unix.TCGETS)
	must(t, err)
	modes.Iflag &^= unix.ICRNL
	modes.Lflag &^= unix.ICANON | unix.ECHO
	must(t, unix.IoctlSetTermios(int(slave.Fd()), unix.TCSETS, modes))

	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, cmd.Start())
	return newConsole(t, master, master, func() int {
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode()
	})
}
