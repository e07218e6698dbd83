package platform

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

// answerer answers each line of its input. It has a child process, and names both processes at its start.
const answerer subject = "test/platform/testdata/console"

const prompt = `\(rtsearch\)`

// answererBinary returns a probed binary of the answerer, which all tests share.
func answererBinary(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(sharedDir, answerer.binaryName())
	if _, err := os.Stat(binary); err != nil {
		return answerer.build(t, sharedDir)
	}
	return binary
}

// processesOn reads the first line of the answerer from a console.
func processesOn(c *pseudoConsole) (program, child *os.Process) {
	c.Helper()
	ids := c.expect(`processes:(\d+),(\d+)\.`)
	return processesIn(c.T, bufio.NewReader(strings.NewReader(ids[0]+"\n")))
}

// processesIn reads the first line of the answerer, and skips any lines before it.
func processesIn(t *testing.T, output *bufio.Reader) (program, child *os.Process) {
	t.Helper()
	for {
		line, err := output.ReadString('\n')
		must(t, err)
		var programID, childID int
		if _, err := fmt.Sscanf(line, "processes:%d,%d.", &programID, &childID); err == nil {
			return findProcess(t, programID), findProcess(t, childID)
		}
	}
}

func isRunning(process *os.Process) (running bool) {
	_ = process.WithHandle(func(handle uintptr) {
		result, _ := windows.WaitForSingleObject(windows.Handle(handle), 0)
		running = result != windows.WAIT_OBJECT_0
	})
	return running
}

// ask sends the answerer a line, and waits for its answer.
func (c conversation) ask(t *testing.T, line string) {
	t.Helper()
	_, err := fmt.Fprintln(c.input, line)
	must(t, err)
	if answer, err := c.output.ReadString('\n'); answer != "got:"+strings.ToUpper(line)+"\n" {
		t.Fatalf("the answer to %q is %q, %v", line, answer, err)
	}
}

func TestThePromptSharesTheConsole(t *testing.T) {
	dir := answerer.dir(t)
	c := startOnConsole(t, dir, "find", "PLUM-42", "--exec", answererBinary(t))
	program, child := processesOn(c)
	c.send("fig\r")
	c.expect(`got:FIG`)

	// The program is waiting for a line. Ctrl-C must neither interrupt it, nor end its input.
	c.send(ctrlC)
	c.expect(prompt)
	c.send("print 6*77" + backspace + "\r")
	c.expect(`42.*` + prompt)
	c.send(arrowUp + "0\r")
	c.expect(`420.*` + prompt)
	if !isRunning(child) {
		t.Error("Ctrl-C has ended the child of the program")
	}

	// The prompt notices another client with no key. The program's wait for a line then must not take a command.
	runJSON(t, dir, 0, "continue")
	c.expect(`Anotherclient`)
	c.send("pear\r")
	c.expect(`got:PEAR`)
	runJSON(t, dir, 0, "pause")
	c.expect(prompt)
	c.send("find PLUM-42\r")
	c.send("plum-42\r")
	c.expect(`main\.go:\d+.*` + prompt)

	c.send("quit\r")
	if code := awaitEnd(t, c.process); code != 0 {
		t.Errorf("rtsearch ended with %d", code)
	}
	if isRunning(program) || isRunning(child) {
		t.Error("the program or its child has outlived rtsearch")
	}
}

func TestWithNoPromptCtrlCIsTheProgramsOwn(t *testing.T) {
	dir := answerer.dir(t)
	for _, args := range [][]string{{"run", "-o", filepath.Join(t.TempDir(), "results"), "--exec", answererBinary(t)}, {"exec", "--", answererBinary(t)}} {
		t.Run(args[0], func(t *testing.T) {
			c := startOnConsole(t, dir, args...)
			processesOn(c)
			c.send(ctrlC)
			if code := awaitEnd(t, c.process); code != 5 {
				t.Errorf("rtsearch ended with %d, want the code of the program's handler", code)
			}
		})
	}
}

func TestWhatRtsearchHasStartedEndsWithIt(t *testing.T) {
	dir := answerer.dir(t)
	binary := answererBinary(t)
	for _, args := range [][]string{{"run", "--exec", binary}, {"exec", "--", binary}} {
		for how, end := range map[string]func(*testing.T, conversation){
			"killed":  func(t *testing.T, c conversation) { must(t, c.cmd.Process.Kill()) },
			"stopped": func(t *testing.T, _ conversation) { runJSON(t, dir, 0, "stop") },
		} {
			t.Run(args[0]+" is "+how, func(t *testing.T) {
				c := startConversation(t, command(t, dir, args...))
				program, child := processesIn(t, c.output)
				end(t, c)
				awaitEnd(t, program)
				awaitEnd(t, child)
			})
		}
	}
}

func TestAProgramThatIsKilledDuringAPauseIsNoticed(t *testing.T) {
	dir := answerer.dir(t)
	c := startConversation(t, command(t, dir, "run", "--exec", answererBinary(t)))
	program, _ := processesIn(t, c.output)
	runJSON(t, dir, 0, "pause")
	must(t, program.Kill())
	_ = c.cmd.Wait()
	if code := c.cmd.ProcessState.ExitCode(); code != awaitEnd(t, program) {
		t.Errorf("rtsearch ended with %d, which is not the program's code", code)
	}
}

// lineWith returns the number of the line of the answerer that has a text.
func lineWith(t *testing.T, text string) string {
	t.Helper()
	before, _, _ := strings.Cut(readFile(t, answerer.dir(t), "main.go"), text)
	return strconv.Itoa(1 + strings.Count(before, "\n"))
}

func TestAnAttachedProgramUndoesTheChangesOfAKilledDaemon(t *testing.T) {
	dir := answerer.dir(t)
	c := startConversation(t, commandOf(t, dir, answererBinary(t)))
	program, _ := processesIn(t, c.output)
	c.ask(t, "count")
	// An editor spells the path with a small drive letter.
	file := filepath.Join(strings.ToLower(dir[:1])+dir[1:], "main.go")
	for range 2 {
		daemon := findProcess(t, detach(t, dir, "attach", strconv.Itoa(program.Pid)).Daemon)
		matches := runJSON(t, dir, 0, "find", "--max", "20", "--at", file+":"+lineWith(t, "a breakpoint goes here"), "").all("match")
		if len(matches) != 20 {
			t.Errorf("there are %d matches, want 20", len(matches))
		}
		must(t, daemon.Kill())
		awaitEnd(t, daemon)
		c.ask(t, "fig")
	}
	c.ask(t, "collect")
}
