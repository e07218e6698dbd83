//go:build linux || darwin

package macos

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-dap"
)

func TestDAPLaunches(t *testing.T) {
	u := newUser(t)
	cmd := u.command("dap")
	requests, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	messages := newTranscript(t, stdout)
	send := func(seq int, command, arguments string) {
		message := fmt.Sprintf(`{"seq":%d,"type":"request","command":%q,"arguments":%s}`, seq, command, arguments)
		must(t, dap.WriteBaseMessage(requests, []byte(message)))
	}
	send(1, "initialize", `{"adapterID":"rtsearch","pathFormat":"path","linesStartAt1":true,"columnsStartAt1":true}`)
	send(2, "launch", fmt.Sprintf(`{"exec":%q,"args":["print"]}`, u.subject))
	if got := messages.expect(`"event":"initialized"|"success":false.*`)[0]; strings.Contains(got, "false") {
		t.Fatal(got)
	}
	send(3, "configurationDone", `{}`)
	if got := messages.expect(`"event":"terminated"|"success":false.*`)[0]; strings.Contains(got, "false") {
		t.Fatal(got)
	}
	send(4, "disconnect", `{}`)
	messages.expect(`"command":"disconnect"`)
	u.wantAll(string(messages.received),
		`"category":"stdout","output":"to output\n"`, `"category":"stderr","output":"to error\n"`, `"exitCode":0`)
}

func TestExitCodeTellsASignalFromAnExit(t *testing.T) {
	for args, code := range map[string]int{"exit 15": 15, "signal 15": 143, "signal 9": 137} {
		t.Run(args, func(t *testing.T) {
			u := newUser(t)
			u.wantAll(u.output(u.find("--json", strings.Fields(args)...), 1), fmt.Sprintf(`{"event":"exit","code":%d}`, code))
		})
	}
}

func TestNilDereferenceIsAPanic(t *testing.T) {
	u := newUser(t)
	u.wantAll(u.output(u.find("--all", "nil"), 0), "recovered: runtime error: invalid memory address", lastText)
}

func TestFilesKeepTheirOffsets(t *testing.T) {
	u := newUser(t)
	open := func(name, contents string, flags int) *os.File {
		path := filepath.Join(u.home, name)
		must(t, os.WriteFile(path, []byte(contents), 0o600))
		f, err := os.OpenFile(path, flags, 0)
		must(t, err)
		t.Cleanup(func() { f.Close() })
		return f
	}
	stdin, stdout := open("input", "first\nsecond\nthird\n", os.O_RDONLY), open("output", "earlier\n", os.O_WRONLY|os.O_APPEND)
	_, err := stdin.Seek(int64(len("first\n")), io.SeekStart)
	must(t, err)
	cmd := u.find("--all -o "+os.DevNull, "line")
	cmd.Stdin, cmd.Stdout = stdin, stdout
	must(t, cmd.Run())
	output, err := os.ReadFile(stdout.Name())
	must(t, err)
	rest, err := io.ReadAll(stdin)
	must(t, err)
	if !strings.HasPrefix(string(output), "earlier\n") || !strings.HasSuffix(string(output), "read \"second\"\n") || string(rest) != "third\n" {
		t.Errorf("the output is %q, and %q is left of the input", output, rest)
	}
}

// Node gives its children sockets as their streams, so the editor does too.
func TestStreamsMayBeSockets(t *testing.T) {
	u := newUser(t)
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	must(t, err)
	own, other := os.NewFile(uintptr(fds[0]), "own"), os.NewFile(uintptr(fds[1]), "other")
	defer own.Close()
	defer other.Close()
	_, err = own.WriteString("tea\n")
	must(t, err)
	cmd := u.find("--json --all", "line")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = other, other, other
	must(t, cmd.Run())
	newTranscript(t, own).expect(`read "tea"`)
}

func TestProgramGetsItsSurroundings(t *testing.T) {
	u := newUser(t)
	cmd := u.find("--all", "surroundings", "-R", "", "two words", "\xff", "--")
	cmd.Env = append(cmd.Env, "DYLD_LIBRARY_PATH=/opt/lib", "PLAIN=a=b \xff")
	dir, err := filepath.Abs(cmd.Dir)
	must(t, err)
	cmd.Env = append(cmd.Env, "PWD="+dir)
	output := u.output(cmd, 0)
	u.wantAll(output, "dir "+dir+"\n", `args ["-R" "" "two words" "\xff" "--"]`, `env "DYLD_LIBRARY_PATH=/opt/lib"`, `env "PLAIN=a=b \xff"`)
	if strings.Contains(output, "PLACEHOLDER") || strings.Contains(output, "DELVE_DEBUGSERVER_PATH="+u.rtsearch) {
		t.Errorf("the program has the variables of the placeholder:\n%s", output)
	}
}

func TestExecLosesTheSearchInWords(t *testing.T) {
	u := newUser(t)
	u.wantAll(u.output(u.find("--all", "exec"), 2), "replaced itself with exec", "to output")
}
