// This file runs rtsearch on a pseudo console.

package platform

import (
	"os"
	"os/exec"
	"os/signal"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// shellArgument makes the binary of the tests play a shell, which runs its other arguments on its console.
const shellArgument = "-as-shell"

func init() {
	if len(os.Args) < 3 || os.Args[1] != shellArgument {
		return
	}
	// A process inherits the ignoring of Ctrl-C, which the tests may have been started with.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// The standard handles may be those of the tests. If the console cannot be opened, the exit code is -1.
	input, _ := os.OpenFile("CONIN$", os.O_RDWR, 0)
	output, _ := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, output
	_ = cmd.Run()
	os.Exit(cmd.ProcessState.ExitCode())
}

// startOnConsole runs rtsearch in dir, on a new console.
func startOnConsole(t *testing.T, dir string, args ...string) *console {
	t.Helper()
	cmd := windowsCommand(t, dir, args...)
	input, keyboard, err := os.Pipe()
	must(t, err)
	defer input.Close()
	screen, output, err := os.Pipe()
	must(t, err)
	defer output.Close()
	var pseudo windows.Handle
	size := windows.Coord{X: 200, Y: 200} // A console that scrolls may draw its old lines again.
	must(t, windows.CreatePseudoConsole(size, windows.Handle(input.Fd()), windows.Handle(output.Fd()), 0, &pseudo))

	attributes, err := windows.NewProcThreadAttributeList(1)
	must(t, err)
	defer attributes.Delete()
	// This attribute takes the handle in the place of a pointer.
	must(t, attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, *(*unsafe.Pointer)(unsafe.Pointer(&pseudo)), unsafe.Sizeof(pseudo)))
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	self, err := os.Executable()
	must(t, err)
	line := windows.ComposeCommandLine(append([]string{self, shellArgument}, cmd.Args...))
	var started windows.ProcessInformation
	must(t, windows.CreateProcess(nil, windows.StringToUTF16Ptr(line), nil, nil, false,
		windows.EXTENDED_STARTUPINFO_PRESENT, nil, windows.StringToUTF16Ptr(dir), &startup.StartupInfo, &started))
	defer windows.CloseHandle(started.Thread)
	defer windows.CloseHandle(started.Process)

	shell := findProcess(t, int(started.ProcessId))
	t.Cleanup(func() { windows.ClosePseudoConsole(pseudo) })
	return newConsole(t, keyboard, screen, func() int { return awaitEnd(t, shell) })
}

// windowsCommand returns a command that runs rtsearch for Windows in dir.
func windowsCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	testenv.SkipOnWine(t, "Ctrl-C ends all processes of its pseudo console; on Linux, the flag -wine runs this test on a terminal")
	return command(t, dir, args...)
}

// findProcess returns a process, whose id is then not reused. The process is killed if it outlives the test.
func findProcess(t *testing.T, pid int) *os.Process {
	t.Helper()
	process, err := os.FindProcess(pid)
	must(t, err)
	t.Cleanup(func() {
		_ = process.Kill()
		_, _ = process.Wait()
	})
	return process
}

// awaitEnd waits until a process has ended, and returns its exit code.
func awaitEnd(t *testing.T, process *os.Process) int {
	t.Helper()
	watchdog := time.AfterFunc(hangTimeout, func() { _ = process.Kill() })
	state, err := process.Wait()
	must(t, err)
	if !watchdog.Stop() {
		t.Fatalf("process %d has not ended", process.Pid)
	}
	return state.ExitCode()
}
