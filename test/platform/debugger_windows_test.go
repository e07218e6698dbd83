package platform

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// answererBinary returns a probed binary of the answerer, which all tests share.
func answererBinary(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(sharedDir, answerer.binaryName())
	if _, err := os.Stat(binary); err != nil {
		return answerer.build(t, sharedDir)
	}
	return binary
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

// ask sends the answerer a line, and waits for its answer.
func (c conversation) ask(t *testing.T, line string) {
	t.Helper()
	_, err := fmt.Fprintln(c.input, line)
	must(t, err)
	if answer, err := c.output.ReadString('\n'); answer != "got:"+strings.ToUpper(line)+"\n" {
		t.Fatalf("the answer to %q is %q, %v", line, answer, err)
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

func TestABinaryIsBuiltAgainWhileItIsAttachedTo(t *testing.T) {
	dir, folder := answerer.dir(t), t.TempDir()
	c := startConversation(t, commandOf(t, dir, answerer.build(t, folder)))
	program, _ := processesIn(t, c.output)
	detach(t, dir, "attach", strconv.Itoa(program.Pid))
	answerer.build(t, folder)
	runJSON(t, dir, 0, "stop")
	c.ask(t, "fig")
	must(t, program.Kill()) // Windows cannot remove the folder of a binary that runs
	awaitEnd(t, program)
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
