// This file runs rtsearch on a pseudo console, and plays the person in front of it.

package platform

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/windows"
)

// Keys, as a terminal sends them.
const (
	ctrlC     = "\x03"
	backspace = "\x7f"
	arrowUp   = "\x1b[A"
)

// A pseudoConsole is a console with rtsearch running on it.
type pseudoConsole struct {
	*testing.T
	process    *os.Process
	keyboard   *os.File
	chunks     chan []byte // the output that is not yet in transcript
	transcript []byte
	consumed   int // how much of the transcript's text the calls of expect have passed
}

// startOnConsole runs rtsearch in dir, on a new console.
func startOnConsole(t *testing.T, dir string, args ...string) *pseudoConsole {
	t.Helper()
	cmd := command(t, dir, args...)
	input, keyboard, err := os.Pipe()
	must(t, err)
	defer input.Close()
	screen, output, err := os.Pipe()
	must(t, err)
	defer output.Close()
	var console windows.Handle
	size := windows.Coord{X: 200, Y: 200} // A console that scrolls may draw its old lines again.
	must(t, windows.CreatePseudoConsole(size, windows.Handle(input.Fd()), windows.Handle(output.Fd()), 0, &console))

	// A process inherits the ignoring of Ctrl-C, which the tests may have been started with.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	attributes, err := windows.NewProcThreadAttributeList(1)
	must(t, err)
	defer attributes.Delete()
	// This attribute takes the handle in the place of a pointer.
	must(t, attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, *(*unsafe.Pointer)(unsafe.Pointer(&console)), unsafe.Sizeof(console)))
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	startup.Flags = windows.STARTF_USESTDHANDLES // With no handles, the process gets the console's and not those of the tests.
	var started windows.ProcessInformation
	must(t, windows.CreateProcess(nil, windows.StringToUTF16Ptr(windows.ComposeCommandLine(cmd.Args)), nil, nil, false,
		windows.EXTENDED_STARTUPINFO_PRESENT, nil, windows.StringToUTF16Ptr(dir), &startup.StartupInfo, &started))
	defer windows.CloseHandle(started.Thread)
	defer windows.CloseHandle(started.Process)

	c := &pseudoConsole{T: t, process: findProcess(t, int(started.ProcessId)), keyboard: keyboard, chunks: make(chan []byte, 1<<16)}
	go c.receive(screen)
	t.Cleanup(func() {
		_ = c.process.Kill()
		windows.ClosePseudoConsole(console)
		keyboard.Close()
	})
	return c
}

// receive passes the console's output to c.chunks, until the console is closed.
func (c *pseudoConsole) receive(screen *os.File) {
	defer screen.Close()
	defer close(c.chunks)
	for {
		buffer := make([]byte, 4096)
		n, err := screen.Read(buffer)
		if err != nil {
			return
		}
		c.chunks <- buffer[:n]
	}
}

// send types keys.
func (c *pseudoConsole) send(keys string) {
	c.Helper()
	_, err := c.keyboard.WriteString(keys)
	must(c.T, err)
}

// expect waits for output that matches a pattern, and returns the pattern's groups.
// The pattern must have no white space, because a console may move its cursor in the place of that.
func (c *pseudoConsole) expect(pattern string) []string {
	c.Helper()
	re := regexp.MustCompile(pattern)
	timeout := time.After(hangTimeout)
	for {
		text := strings.Join(strings.Fields(ansi.Strip(string(c.transcript))), "")
		if bounds := re.FindStringIndex(text[c.consumed:]); bounds != nil {
			groups := re.FindStringSubmatch(text[c.consumed:])
			c.consumed += bounds[1]
			return groups
		}
		select {
		case chunk, open := <-c.chunks:
			if !open {
				c.Fatalf("the console has closed with no %q in:\n%s", pattern, ansi.Strip(string(c.transcript)))
			}
			c.transcript = append(c.transcript, chunk...)
		case <-timeout:
			c.Fatalf("no %q in:\n%s", pattern, ansi.Strip(string(c.transcript)))
		}
	}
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
