// The tests in this file check that the terminal that rtsearch gives a program
// behaves like the user's own: for the program, for its children, and for the shell around it.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/environ"
)

// launcherBinary returns testdata/process/launcher, which runs the bash script in the variable SCRIPT.
func launcherBinary(t *testing.T) string {
	t.Helper()
	return newWorkspace(t, "testdata/process").probedBinary("./launcher")
}

// forEachPromptlessCommand runs a test for each subcommand that gives a program a
// terminal and no prompt. The test gets a command line that runs the launcher.
func forEachPromptlessCommand(t *testing.T, test func(t *testing.T, command string)) {
	binary := launcherBinary(t)
	for _, command := range []string{"trace absent", "find --all absent", "run --json"} {
		// A test's name gets into its folders, and so into the environment, where a search would find its own text.
		name, _, _ := strings.Cut(command, " ")
		t.Run(name, func(t *testing.T) { test(t, "rtsearch "+command+" --exec "+binary) })
	}
}

// startLauncher runs a shell's command line at a terminal, and sets the launcher's script.
// The line and the script can wait for the test by reading the named pipes a and b.
func startLauncher(t *testing.T, line, script string) *terminal {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		must(t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	return startOnTerminal(t, dir, func(cmd *exec.Cmd) {
		asShell("-c", line)(cmd)
		cmd.Env = append(cmd.Env, "SCRIPT="+script)
	})
}

// unblock writes a line to a named pipe, which stays open so that the reader may come later.
func (t *terminal) unblock(name string) {
	t.Helper()
	pipe, err := os.OpenFile(filepath.Join(t.cmd.Dir, name), os.O_RDWR, 0)
	must(t.T, err)
	t.Cleanup(func() { pipe.Close() })
	_, err = pipe.WriteString("\n")
	must(t.T, err)
}

// awaitProcesses waits until at most count of the processes on the terminal are left.
func (t *terminal) awaitProcesses(count int) {
	t.Helper()
	tmp := environ.Get(t.cmd.Env, "TMPDIR")
	pollUntil(t.T, fmt.Sprint(count, " processes are left"), func() bool { return len(processesWithTmp(tmp)) <= count })
}

func TestChildrenOutliveTheProgram(t *testing.T) {
	t.Parallel()
	const script = `(read <a; echo late) & (read <b; echo alive >file) <&- >&- 2>&- &`
	test := func(t *testing.T, command string) {
		tty := startLauncher(t, command+"; echo returned; read line", script)
		tty.expect(`returned\r\n`)
		tty.unblock("a")
		if got := tty.expect(`\n`); got != "late\r\n" {
			t.Errorf("the child's output is %q", got)
		}
		tty.awaitProcesses(2) // the shell, and the child that does not use the terminal
		tty.unblock("b")
		tty.awaitProcesses(1)
		if got := readFile(t, tty.cmd.Dir, "file"); got != "alive\n" {
			t.Errorf("the child has written %q", got)
		}
		tty.send("\r")
		tty.expectExit(0)
	}
	forEachPromptlessCommand(t, test)
	t.Run("prompt", func(t *testing.T) {
		test(t, "rtsearch run --exec "+launcherBinary(t))
	})
}

func TestProgramAtATerminalInheritsOpenFiles(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		tty := startLauncher(t, command+" 3>file; cat file", `echo "third" >&3`)
		tty.expect(`third`)
		tty.expectExit(0)
	})
}

func TestProgramAtATerminalDiesWithRtsearch(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		// A killed rtsearch leaves its files, which the shell removes.
		tty := startLauncher(t, command+`; rm -rf "${TMPDIR:?}"/* "${XDG_CACHE_HOME:?}"/*`,
			`read _ _ _ rtsearch _ </proc/$PPID/stat; kill -KILL $rtsearch; read <a`)
		tty.expectExit(0)
		tty.awaitProcesses(0)
	})
}

func TestClosedTerminalEndsTheChildrenToo(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		tty := startLauncher(t, "exec "+command, `echo ready; read <a`)
		tty.expect(`ready`)
		if err := unix.IoctlSetInt(int(tty.slave.Fd()), unix.TIOCVHANGUP, 0); err != nil {
			t.Skip("a terminal cannot be hung up here:", err)
		}
		tty.awaitProcesses(0)
	})
}

// typeAhead types keys while a script that starts with waitTwice is not reading
// them. It lets the script go on once rtsearch has had a chance to take the keys.
func (t *terminal) typeAhead(keys, echo string) {
	t.Helper()
	t.expect(`ready`)
	t.send(keys)
	t.expect(echo)
	t.unblock("a")
	t.expect(`steady`)
	t.unblock("b")
}

// waitTwice is the start of a script for typeAhead.
const waitTwice = `echo ready >&2; read <a; echo steady >&2; read <b;`

func TestUnreadLineReachesTheShell(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		tty := startLauncher(t, command+`; read line; echo "the shell has $line"`,
			waitTwice+`read line; echo "the program has $line"`)
		tty.typeAhead("one\rtwo\r", `two`)
		tty.expect(`the program has one(?s:.*)the shell has two`)
		tty.expectExit(0)
	})
}

func TestPagerKeepsItsKeys(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		// The pager is first to change the termios, and reads its keys when its input has ended.
		const pager = `{ cat >/dev/null; echo "the pager has $(head -c 4 /dev/tty)"; }`
		tty := startLauncher(t, `stty -icanon; `+command+` | `+pager+`; stty icanon`, waitTwice)
		tty.typeAhead("jjkq", `jjkq`)
		tty.expect(`the pager has jjkq`)
		tty.expectExit(0)
	})
}

func TestPagerKeepsItsTermios(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		// The pager changes the termios late. The program then makes rtsearch change them too.
		const pager = `{ read line <b; stty -icanon </dev/tty; echo >a; cat >/dev/null; stty </dev/tty; }`
		tty := startLauncher(t, command+` | `+pager+`; stty icanon`, `echo >b; read <a; stty -opost; echo bare >&2`)
		tty.expect(`-icanon`)
		tty.expectExit(0)
	})
}

func TestProgramGetsTheLinesThatItWaitsFor(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		tty := startLauncher(t, command+"; echo returned",
			`read a; read -t 999 b; read c </dev/tty; read -s d; echo "the program has $a $b $c $d"`)
		tty.send("read\rselect\rtty\rsilent\r")
		tty.expect(`the program has read select tty silent`)
		tty.expectExit(0)
	})
}

func TestUnfinishedOutputIsShownAtTheEnd(t *testing.T) {
	t.Parallel()
	forEachPromptlessCommand(t, func(t *testing.T, command string) {
		for script, want := range map[string]string{
			`printf 'caf\303'`:            "caf\xc3",
			`printf '\033]0;title\nrest'`: "\x1b]0;title\r\nrest\x1b\\",
		} {
			tty := startLauncher(t, command+"; echo returned", script)
			if got := tty.expect(`returned`); !strings.Contains(got, want) {
				t.Errorf("the terminal got %q, want %q in it", got, want)
			}
			tty.expectExit(0)
		}
	})
}
