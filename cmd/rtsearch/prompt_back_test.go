//go:build linux || darwin

package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPromptPassesOverRepeats(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/ledger", nil, "find", "--at", "main.go:13", "rent=", ".", "--", "rent=40", "rent=40")
	tty.expectPrompt(`main.go:13:6: match`)
	tty.enter("next every", `main.go:13:6: match`)
	tty.enter("print i", `i = 1\r`)
	tty.enter("", `passed over 5 repeats`, `main.go:13:6: match`)
	tty.enter("print i", `i = 0\r`)
	tty.send("\r")
	tty.expect(`passed over 6 repeats after the last stop`)
	tty.expectExit(0)
}

func TestPromptGoesBackToABirthAndToAnAnswer(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/ledger", nil, "find", "invalid syntax", ".", "--", "rent=40", "food=lots")
	tty.expect(`main.go:25:4: match`)
	tty.expect(`the error was born at .*main.go:17.*, in main.amount`)
	tty.expect(`'back' restarts the program, and pauses at main.go:17 when it yields an error`)
	tty.send("b\r")
	tty.expect(`error = \*strconv.NumError\("strconv.Atoi: parsing \\"lots\\": invalid syntax"\)`)
	tty.expectPrompt()
	tty.enter("locals", `entry = "food=lots"`)

	tty.enter("where Adding 2 entries", `'back' restarts the program, and pauses at main.go:21`)
	tty.enter("back 9", `there is no answer 9`)
	tty.enter("back x", `the number of an answer`)
	tty.enter("back", `main.go:21:25: match in main.main`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestPromptGivesPipedInputAgainAfterARestart(t *testing.T) {
	t.Parallel()
	pipeInput := func(cmd *exec.Cmd) { cmd.Stdin = strings.NewReader("first\nsecond\n") }
	tty := startOnTerminal(t, "testdata/echo", pipeInput, "find", "second")
	tty.expectPrompt(`main.go:\d+:\d+: match`)
	tty.enter("restart", `first`, `main.go:\d+:\d+: match`)
	tty.send("quit\r")
	tty.expectExit(0)
}
