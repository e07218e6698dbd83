//go:build ignore

// This file is added to package syscall, in a build for the sandbox. It has what all systems need to ask
// the questions that agent/sandbox defines. The names that start with a capital letter are for other packages.

package syscall

import (
	"internal/bytealg"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// These variables are set from the environment at the start, since a program may clear its environment.
var (
	rtsearch_socket   string // the path of the socket for questions; empty outside the sandbox
	rtsearch_checking bool   // whether the hooks ask about files, sockets and signals, or seccomp does
)

func init() {
	rtsearch_socket, _ = Getenv(rtsearch_sandbox.SocketVariable)
	supervised, _ := Getenv(rtsearch_sandbox.SupervisedVariable)
	rtsearch_checking = rtsearch_socket != "" && supervised == ""
	if enter, _ := Getenv(rtsearch_sandbox.EnterVariable); enter != "" {
		rtsearch_enter()
	}
	rtsearch_startChecks()
}

// rtsearch_enter puts a program that a debugger has started into the sandbox. It takes the working folder, the
// seccomp filter and the environment that rtsearch gives to the programs that it starts itself.
func rtsearch_enter() {
	Unsetenv(rtsearch_sandbox.EnterVariable)
	text, err := Rtsearch_ask(rtsearch_sandbox.Enter, "")
	dir, variables := rtsearch_cut(text, 0)
	if err == nil {
		err = Chdir(dir)
	}
	if err == nil {
		err = rtsearch_installFilter()
	}
	if err != nil {
		println("rtsearch: the program cannot enter its sandbox:", err.Error())
		Exit(2)
	}
	for variables != "" {
		var variable string
		variable, variables = rtsearch_cut(variables, 0)
		name, value := rtsearch_cut(variable, '=')
		Setenv(name, value)
	}
}

// Rtsearch_withSandbox returns env with the variables that a child process needs for its own hooks to work.
func Rtsearch_withSandbox(env []string) []string {
	if rtsearch_socket == "" {
		return env
	}
	const socket, supervised = rtsearch_sandbox.SocketVariable + "=", rtsearch_sandbox.SupervisedVariable + "=1"
	for _, variable := range env {
		if rtsearch_hasPrefix(variable, socket) {
			return env
		}
	}
	env = append(env[:len(env):len(env)], socket+rtsearch_socket)
	if !rtsearch_checking {
		env = append(env, supervised)
	}
	return env
}

// rtsearch_encode returns a question as it is sent.
func rtsearch_encode(q rtsearch_sandbox.Question, arguments string) []byte {
	return []byte(string(q) + "\x00" + rtsearch_decimal(Getpid()) + "\x00" + arguments)
}

// rtsearch_decimal is like strconv.Itoa, which package syscall cannot import.
func rtsearch_decimal(n int) string {
	switch {
	case n < 0:
		return "-" + rtsearch_decimal(-n)
	case n < 10:
		return "0123456789"[n : n+1]
	}
	return rtsearch_decimal(n/10) + rtsearch_decimal(n%10)
}

// The next functions stand in for package strings, which package syscall cannot import.

func rtsearch_hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}

func rtsearch_cut(text string, separator byte) (before, after string) {
	if i := bytealg.IndexByteString(text, separator); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, ""
}
