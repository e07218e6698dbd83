//go:build unix

// The tests in this file ask where a text comes from, at a terminal. testdata/script/where.txtar has the rest.

package main

import (
	"os/exec"
	"strings"
	"testing"
)

// greeterLink matches the hyperlink to the line of testdata/greeter that makes the greeting.
const greeterLink = `\x1b\]8;;file://[^/]*/\S+/testdata/greeter/main.go#10\amain.go:10\x1b\]8;;\a`

func TestWhereWaitsForTheTextAndAnswersAfterCtrlC(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/greeter", nil, "where", "hello, Ann!")
	tty.expect(`there is no record of a run, so greeter runs first`)
	tty.expect(`waiting for the program to end`)
	tty.send("Ann\r")
	tty.expect(`the text has been shown, and comes from main.go:10`)
	tty.send(ctrlC)
	tty.expect(`\n` + greeterLink + `: `)
	tty.expect(`To pause there next time`)
	tty.expectExit(0)
}

func TestWhereAtThePromptLeavesTheProgramPaused(t *testing.T) {
	t.Parallel()
	onLinuxConsole := func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "TERM=linux") }
	tty := startGreeter(t, onLinuxConsole, "Bob")
	tty.send("Ann\r")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.enter("Bob", `main.go:20:27: match`)
	answer := tty.enter(`where "hello, Ann!"`, `\nmain.go:10: `, `Written to standard output at main.go:25`)
	if strings.Contains(answer, "\x1b]8") {
		t.Errorf("there is a hyperlink, which this terminal would garble: %q", answer)
	}
	tty.enter("where", `where needs a text`)
	tty.enter("stack", `> +0  main.main +main.go:20`)
	tty.send("quit\r")
	tty.expectExit(0)
}
