// The tests in this file check that a command under exec runs as it would on its own, and leaves nothing behind.

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestExecHasTheExitCodesOfAShell(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, t.TempDir())
	must(t, os.WriteFile(filepath.Join(w.dir, "script"), []byte("read word; echo $word $1; exit 3\n"), 0o700))
	must(t, os.WriteFile(filepath.Join(w.dir, "data"), nil, 0o600))
	for _, test := range []struct {
		command []string
		code    int
		output  string
	}{
		{[]string{"./script", "--json"}, 3, "plum --json\n"},
		{[]string{"--", "true"}, 0, "no probed process has run"},
		{[]string{"--", "sh", "-c", "kill -USR1 $$"}, 128 + int(syscall.SIGUSR1), ""},
		{[]string{"--", "no-such-command"}, 127, `cannot run "no-such-command": there is no such command`},
		{[]string{"--detach", "--", "./data"}, 126, "cannot run ./data: permission denied"},
		{[]string{"--"}, exitTrouble, "there is no command to run"},
	} {
		cmd := w.command("rtsearch", append([]string{"exec"}, test.command...)...)
		cmd.Stdin = strings.NewReader("plum\n")
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != test.code || !strings.Contains(string(output), test.output) {
			t.Errorf("%q: %v, and it says %q; want the code %d and %q", test.command, cmd.ProcessState, output, test.code, test.output)
		}
	}
}

func TestExecPassesSignalsOn(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, t.TempDir())
	const script = `for s in INT USR1 USR2; do trap "echo $s" $s; done; trap 'exit 9' TERM; echo ready; while :; do sleep 0.01; done`
	command := w.startWithPipes(w.command("rtsearch", "exec", "-o", "results", "--", "sh", "-c", script))
	pollUntil(t, "rtsearch has heard of the start", func() bool {
		results, _ := os.ReadFile(filepath.Join(w.dir, "results"))
		return len(results) > 0
	})
	for name, signal := range map[string]syscall.Signal{"INT": syscall.SIGINT, "USR1": syscall.SIGUSR1, "USR2": syscall.SIGUSR2} {
		must(t, command.Process.Signal(signal))
		command.expectLine(name)
	}
	must(t, command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait()
	if command.ProcessState.ExitCode() != 9 {
		t.Errorf("rtsearch has ended with %v, want the command's code", command.ProcessState)
	}
}

func TestExecLeavesNoProcessBehind(t *testing.T) {
	t.Parallel()
	// The grandchild has lost its parent, has left the process group, and ignores SIGTERM.
	const script = `echo ready; (setsid sh -c 'trap "" TERM; echo $$; exec sleep 1000' &); exec sleep 1000`
	for _, signal := range []syscall.Signal{byStopCommand, syscall.SIGTERM, syscall.SIGKILL} {
		w := newWorkspace(t, t.TempDir())
		command := w.startWithPipes(w.command("rtsearch", "exec", "--", "sh", "-c", script))
		line, err := command.output.ReadString('\n')
		must(t, err)
		grandchild, err := strconv.Atoi(strings.TrimSpace(line))
		must(t, err)
		if signal != byStopCommand {
			w.kill(signal, command.Process.Pid, grandchild)
			continue
		}
		w.run("stop")
		pollUntil(t, "the grandchild is gone", func() bool { return syscall.Kill(grandchild, 0) != nil })
	}
}

func TestExecSharesTheTerminalWithThePrompt(t *testing.T) {
	t.Parallel()
	binary := newWorkspace(t, workersModule).probedBinary("./workers")
	const script = `trap 'echo interrupted; exit 5' INT; test -t 0 && echo terminal; read word; $0 say $word; echo again; while :; do sleep 0.01; done`
	tty := startOnTerminal(t, t.TempDir(), nil, "find", "--command", "--stop", "origin", "PLUM", "--", "sh", "-c", script, binary)
	tty.expect(`terminal\s`)
	tty.send("plum\r")
	tty.expectPrompt(`match in main.main`, `in process \d+ \(program say plum\)`)
	tty.enter("print os.Args[2]", `"plum"`)
	tty.send("continue\r")
	tty.expect(`PLUM\s+again`)
	tty.send(ctrlC)
	tty.expect(`interrupted[\s\S]*exit code 5`)
	tty.expectExit(0)
}
