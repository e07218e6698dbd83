package main

import (
	"os/exec"
	"testing"
)

func TestTestsGetTheStreamsOfGoTest(t *testing.T) {
	t.Parallel()
	const dir = "testdata/streams"
	tty := startOnTerminal(t, dir, nil, "find", "--test", "third 3", ".")
	tty.expectPrompt(`first\r\nsecond\r\n.*match in .*TestStreams`)
	tty.send("continue\r")
	tty.expect(`third 3\r\nPASS\r\n`)
	tty.expectExit(0)

	awaitCtrlC := func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "AWAIT_CTRL_C=1") }
	for _, command := range [][]string{{"find", "--all"}, {"trace"}, {"where"}} {
		tty := startOnTerminal(t, dir, awaitCtrlC, append(command, "--test", "third 3", ".")...)
		tty.expect(`waiting\r\n`)
		tty.send(ctrlC)
		tty.expect(`PASS\r\n`)
		tty.expectExit(0)
	}
}
