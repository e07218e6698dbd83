// The tests in this file check that a command under exec runs as it would on its own, and leaves nothing behind.

package main

import (
	"fmt"
	"os"
	"path/filepath"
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

// orphansScript starts three processes that lose their parents. The first ignores SIGTERM. The other two are daemons,
// and the last of them runs the probed binary $0. The script prints their ids, and then the id of its own parent.
const orphansScript = `echo ready; exec 2>/dev/null; mkfifo input
stubborn=$(sh -c 'trap "" TERM; echo $$; exec sleep 1000 >/dev/null' &)
plain=$(setsid sh -c 'echo $$; exec sleep 1000 >/dev/null' &)
probed=$( (setsid sh -c 'echo $$; exec "$0" work <>input' "$0" &) | head -n 2)
echo $stubborn $plain $probed $PPID; exec sleep 1000`

func TestExecLeavesOnlyADaemonWithNoProbes(t *testing.T) {
	t.Parallel()
	binary := newWorkspace(t, workersModule).probedBinary("./workers")
	for name, signal := range map[string]syscall.Signal{"stop": byStopCommand, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, t.TempDir())
			command := w.startWithPipes(w.command("rtsearch", "exec", "--", "sh", "-c", orphansScript, binary))
			var stubborn, plain, probed, reaper int
			_, err := fmt.Fscanln(command.output, &stubborn, &plain, &probed, &reaper)
			must(t, err)
			if signal == byStopCommand {
				w.run("stop")
				pollUntil(t, "the orphans are gone", func() bool {
					return syscall.Kill(stubborn, 0) != nil && syscall.Kill(probed, 0) != nil && syscall.Kill(reaper, 0) != nil
				})
			} else {
				w.kill(signal, command.Process.Pid, stubborn, probed, reaper)
			}
			if err := syscall.Kill(plain, syscall.SIGKILL); err != nil {
				t.Errorf("the daemon with no probes has been ended too: %v", err)
			}
		})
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
