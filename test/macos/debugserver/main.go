//go:build linux

// Debugserver is a stand-in for Apple's debugserver on Linux. It has lldb-server do the debugging,
// and behaves like the original in what a caller can notice:
//
//   - It takes the same options, and connects to the caller only once the program is stopped.
//   - It prints a banner and its errors only if its standard input is a terminal.
//   - It opens the program's streams by path, where /dev/fd/N duplicates a descriptor, as on macOS.
//   - The program gets a process group of its own and default signals, but no session and no foreground.
//   - It loses the variables DYLD_* of its own environment.
//   - If the connection breaks, it removes the breakpoints and lets the program run on.
//
// With DEBUGSERVER_REFUSE set, it acts as if macOS had refused it the permission to debug.
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime"

	"github.com/spf13/pflag"
	"golang.org/x/term"
)

var (
	attach     = pflag.IntP("attach", "a", 0, "attach to this process")
	env        = pflag.StringArrayP("env", "e", nil, "give the program this variable")
	reverse    = pflag.BoolP("reverse-connect", "R", false, "connect to the address")
	stdioPath  = pflag.StringP("stdio-path", "s", os.DevNull, "the path of all three streams")
	stdinPath  = pflag.StringP("stdin-path", "I", "", "the path of standard input")
	stdoutPath = pflag.StringP("stdout-path", "O", "", "the path of standard output")
	stderrPath = pflag.StringP("stderr-path", "E", "", "the path of standard error")
	_          = pflag.BoolP("forward-env", "F", false, "pass the environment on, which a launch does anyway")
	_          = pflag.Bool("unmask-signals", false, "let faults become signals, which they do on Linux anyway")
)

// The children die with the thread that has started them.
func init() { runtime.LockOSThread() }

func main() {
	pflag.Parse()
	serverPath, err := findServer()
	if err != nil {
		log.Fatal(err)
	}
	say(os.Stdout, "debugserver-@(#)PROGRAM:LLDB  PROJECT:stand-in\n for %s.\n", runtime.GOARCH)
	if err := run(serverPath, pflag.Args()); err != nil {
		say(os.Stderr, "error: %v\n", err)
	}
}

// say prints what the original would otherwise write to the system's log.
func say(to *os.File, format string, args ...any) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintf(to, format, args...)
	}
}

// run stops the program, and serves the debugger whose address is the first operand.
func run(serverPath string, operands []string) (err error) {
	switch {
	case !*reverse || len(operands) == 0 || len(operands) == 1 && *attach == 0:
		return errors.New("usage: debugserver -R host:port [--attach=PID | -- PROGRAM ARGS...]")
	case os.Getenv("DEBUGSERVER_REFUSE") != "":
		return errors.New("no permission to debug processes")
	}
	pid := *attach
	if pid == 0 {
		pid, err = launch(operands[1:])
		if err != nil {
			return fmt.Errorf("failed to launch process: %w", err)
		}
	}
	server, err := attachServer(serverPath, pid)
	if err != nil {
		return fmt.Errorf("failed to attach process %d: %w", pid, err)
	}
	defer server.close()
	debugger, err := net.Dial("tcp", operands[0])
	if err != nil {
		return err
	}
	say(os.Stdout, "Got a connection, process %d.\n", pid)
	server.serve(debugger)
	return nil
}
