package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// withNoPrompt runs a test for each command that gives a program a terminal and no prompt.
// The command runs testdata/process/launcher.
func withNoPrompt(t *testing.T, test func(t *testing.T, command string)) {
	binary := newWorkplace(t, "testdata/process").build("./launcher")
	for _, command := range []string{"trace absent", "find --all absent", "run --json"} {
		t.Run(command, func(t *testing.T) { test(t, "rtsearch "+command+" --exec "+binary) })
	}
}

// launch runs a line in a shell at a terminal, with a script for the launcher. Both can
// wait for the test by reading the named pipes a and b.
func launch(t *testing.T, line, script string) *terminal {
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return start(t, dir, func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", line}
		cmd.Env = append(cmd.Env, "SCRIPT="+script)
	})
}

// unblock writes a line to a named pipe, which stays open so that the reader may come later.
func (t *terminal) unblock(name string) {
	t.Helper()
	pipe, err := os.OpenFile(filepath.Join(t.cmd.Dir, name), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pipe.Close() })
	if _, err := pipe.WriteString("\n"); err != nil {
		t.Fatal(err)
	}
}

// awaitProcesses waits until only so many of the test's processes are left.
func (t *terminal) awaitProcesses(count int) {
	t.Helper()
	var tmp string
	for _, variable := range t.cmd.Env {
		if value, ok := strings.CutPrefix(variable, "TMPDIR="); ok {
			tmp = value
		}
	}
	for deadline := time.Now().Add(patience); len(processes(tmp)) > count; runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatalf("the processes %v are left", processes(tmp))
		}
	}
}

func TestChildrenOutliveTheProgram(t *testing.T) {
	const script = `(read <a; echo late) & (read <b; echo alive >file) <&- >&- 2>&- &`
	test := func(t *testing.T, command string) {
		tty := launch(t, command+"; echo returned; read line", script)
		tty.expect(`returned\r\n`)
		tty.unblock("a")
		if got := tty.expect(`\n`); got != "late\r\n" {
			t.Errorf("the child's output is %q", got)
		}
		tty.awaitProcesses(2) // the shell, and the child that does not use the terminal
		tty.unblock("b")
		tty.awaitProcesses(1)
		if got := read(t, tty.cmd.Dir, "file"); got != "alive\n" {
			t.Errorf("the child has written %q", got)
		}
		tty.send("\r")
		tty.exits(0)
	}
	withNoPrompt(t, test)
	t.Run("prompt", func(t *testing.T) {
		test(t, "rtsearch run --exec "+newWorkplace(t, "testdata/process").build("./launcher"))
	})
}

func TestProgramAtATerminalInheritsOpenFiles(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		tty := launch(t, command+" 3>file; cat file", `echo "third" >&3`)
		tty.expect(`third`)
		tty.exits(0)
	})
}

func TestProgramAtATerminalDiesWithRtsearch(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		// A killed rtsearch leaves its files, which the shell removes.
		tty := launch(t, command+`; rm -rf "${TMPDIR:?}"/* "${XDG_CACHE_HOME:?}"/*`, `read _ _ _ rtsearch _ </proc/$PPID/stat; kill -KILL $rtsearch; read <a`)
		tty.exits(0)
		tty.awaitProcesses(0)
	})
}

func TestClosedTerminalEndsTheChildrenToo(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		tty := launch(t, "exec "+command, `echo ready; read <a`)
		tty.expect(`ready`)
		if err := unix.IoctlSetInt(int(tty.slave.Fd()), unix.TIOCVHANGUP, 0); err != nil {
			t.Skip("a terminal cannot be hung up here:", err)
		}
		tty.awaitProcesses(0)
	})
}

// typeAhead types keys while the script waits for a, and returns once the relay has had a chance to take them.
func (t *terminal) typeAhead(keys, echo string) {
	t.Helper()
	t.expect(`ready`)
	t.send(keys)
	t.expect(echo)
	t.unblock("a")
	t.expect(`steady`)
	t.unblock("b")
}

const waitTwice = `echo ready >&2; read <a; echo steady >&2; read <b;`

func TestUnreadLineReachesTheShell(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		tty := launch(t, command+`; read line; echo "the shell has $line"`, waitTwice+`read line; echo "the program has $line"`)
		tty.typeAhead("one\rtwo\r", `two`)
		tty.expect(`the program has one(?s:.*)the shell has two`)
		tty.exits(0)
	})
}

func TestPagerKeepsItsKeys(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		// The pager is first to change the termios, and reads its keys when its input has ended.
		tty := launch(t, `stty -icanon; `+command+` | { cat >/dev/null; echo "the pager has $(head -c 4 /dev/tty)"; }; stty icanon`, waitTwice)
		tty.typeAhead("jjkq", `jjkq`)
		tty.expect(`the pager has jjkq`)
		tty.exits(0)
	})
}

func TestPagerKeepsItsTermios(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		// The pager changes the termios late. The program then makes the relay change them too.
		tty := launch(t, command+` | { read line <b; stty -icanon </dev/tty; echo >a; cat >/dev/null; stty </dev/tty; }; stty icanon`,
			`echo >b; read <a; stty -opost; echo bare >&2`)
		tty.expect(`-icanon`)
		tty.exits(0)
	})
}

func TestProgramGetsTheLinesThatItWaitsFor(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		tty := launch(t, command+"; echo returned", `read a; read -t 999 b; read c </dev/tty; read -s d; echo "the program has $a $b $c $d"`)
		tty.send("read\rselect\rtty\rsilent\r")
		tty.expect(`the program has read select tty silent`)
		tty.exits(0)
	})
}

func TestUnfinishedOutputIsShownAtTheEnd(t *testing.T) {
	withNoPrompt(t, func(t *testing.T, command string) {
		for script, want := range map[string]string{`printf 'caf\303'`: "caf\xc3", `printf '\033]0;title\nrest'`: "\x1b]0;title\r\nrest\x1b\\"} {
			tty := launch(t, command+"; echo returned", script)
			if got := tty.expect(`returned`); !strings.Contains(got, want) {
				t.Errorf("the terminal got %q, want %q in it", got, want)
			}
			tty.exits(0)
		}
	})
}
