//go:build windows || linux

// This file plays a person at a console of Windows. On Linux, that is Wine's console on a pseudo-terminal.

package platform

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// answerer answers each line of its input. It has a child process, and names both processes at its start.
const answerer subject = "test/platform/testdata/console"

const prompt = `\(rtsearch\)`

// Keys, as a terminal sends them.
const (
	ctrlC     = "\x03"
	backspace = "\x7f"
	arrowUp   = "\x1b[A"
)

// A console has rtsearch running on it.
type console struct {
	*testing.T
	keyboard   *os.File
	wait       func() (exitCode int)
	chunks     chan []byte // the output that is not yet in transcript
	transcript []byte
	consumed   int // how much of the transcript's text the calls of expect have passed
}

func newConsole(t *testing.T, keyboard, screen *os.File, wait func() int) *console {
	c := &console{T: t, keyboard: keyboard, wait: wait, chunks: make(chan []byte, 1<<16)}
	go c.receive(screen)
	t.Cleanup(func() {
		keyboard.Close()
		if t.Failed() {
			t.Logf("the console has shown:\n%s", ansi.Strip(string(c.transcript)))
		}
	})
	return c
}

// receive passes the console's output to c.chunks, until the console is closed.
func (c *console) receive(screen *os.File) {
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
func (c *console) send(keys string) {
	c.Helper()
	_, err := c.keyboard.WriteString(keys)
	must(c.T, err)
}

// expect waits for output that matches a pattern.
// The pattern must have no white space, because a console may move its cursor in the place of that.
func (c *console) expect(pattern string) {
	c.Helper()
	re := regexp.MustCompile(pattern)
	timeout := time.After(hangTimeout)
	for {
		text := strings.Join(strings.Fields(ansi.Strip(string(c.transcript))), "")
		if bounds := re.FindStringIndex(text[c.consumed:]); bounds != nil {
			c.consumed += bounds[1]
			return
		}
		select {
		case chunk, open := <-c.chunks:
			if !open {
				c.Fatalf("the console has closed with no %q", pattern)
			}
			c.transcript = append(c.transcript, chunk...)
		case <-timeout:
			c.Fatalf("the console has not shown %q", pattern)
		}
	}
}

// expectExit waits until rtsearch ends, and checks its exit code.
func (c *console) expectExit(want int) {
	c.Helper()
	if code := c.wait(); code != want {
		c.Errorf("rtsearch ended with %d, want %d", code, want)
	}
}

func TestThePromptSharesTheConsole(t *testing.T) {
	dir := answerer.dir(t)
	c := startOnConsole(t, dir, "find", "PLUM-42", ".")
	c.expect(`processes:`)
	c.send("fig\r")
	c.expect(`got:FIG`)

	// The program is waiting for a line. Ctrl-C must not interrupt it or its child, nor end its input.
	c.send(ctrlC)
	c.expect(prompt)
	c.send("print 6*77" + backspace + "\r")
	c.expect(`=42.*` + prompt)
	c.send(arrowUp + "0\r")
	c.expect(`=420.*` + prompt)

	// The prompt notices another client with no key. The program's wait for a line then must not take a command.
	must(t, windowsCommand(t, dir, "continue").Run())
	c.expect(`Anotherclient`)
	c.send("pear\r")
	c.expect(`got:PEAR`)
	must(t, windowsCommand(t, dir, "pause").Run())
	c.expect(prompt)
	c.send("find PLUM-42\r" + "plum-42\r") // What is typed ahead is left for the program.
	c.expect(`matchinmain\.main.*` + prompt)
	c.send("quit\r")
	c.expectExit(0)
}

func TestCtrlCOnAConsoleWithNoPromptIsTheProgramsOwn(t *testing.T) {
	c := startOnConsole(t, answerer.dir(t), "run", "--json", ".")
	c.expect(`processes:`)
	c.send(ctrlC)
	c.expectExit(5)
}
