// Package sandbox has the hooks of a build that runs in the sandbox. They ask rtsearch before the program
// changes a file, uses a socket, looks up a name or sends a signal. The agent's package sandbox defines the questions.
//
// On Unix, most hooks are on the wrappers of system calls, through which packages os and net have to go.
// files.go has the hooks on files, and this file has the others. Windows needs only the few hooks in
// windowscalls.go. The code that asks is in the added files.
package sandbox

import (
	"embed"
	"fmt"

	"github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{environment, unixFiles, linuxFiles, darwinFiles, sockets, signals, lookups, landlock, windowsCalls}

// refuseIf returns an action that evaluates an expression of type error. Unless that
// is nil, the hooked function returns the results, in which the variable refusal holds the error.
func refuseIf(refusal, results string) spec.Action {
	return spec.Action{If: "refusal := " + refusal + "; refusal != nil", Code: "return " + results}
}

var sockets = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "syscall", Func: "connect(s, addr, size)", Do: checkSocket(sandbox.MayConnect, "addr", "size", "refusal")},
		{Package: "syscall", Func: "sendto(s, _, _, to, size)", Do: checkSocket(sandbox.MayConnect, "to", "size", "refusal")},
		{
			Package: "syscall", Func: "sendmsg(s, msg)",
			Do: checkSocket(sandbox.MayConnect, "unsafe.Pointer(msg.Name)", "_Socklen(msg.Namelen)", "0, refusal"),
		},
		{Package: "syscall", Func: "bind(s, addr, size)", Do: checkSocket(sandbox.MayBind, "addr", "size", "refusal")},
		{Package: "syscall", Func: "bind(s)", Do: spec.Action{Code: "defer rtsearch_noteBound(s)"}},
	},
}

// checkSocket asks whether the socket s may use an address, which is a struct sockaddr of the given size.
func checkSocket(q sandbox.Question, address, size, results string) spec.Action {
	return refuseIf(fmt.Sprintf("rtsearch_checkSocket(%q, s, %s, %s)", q, address, size), results)
}

var signals = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "syscall", Func: "Kill(pid, sig)", Do: refuseIf("Rtsearch_checkSignal(pid, sig)", "refusal")},
		// Package os may send a signal through a pidfd, without a call of Kill.
		{Package: "os", Func: "(p *Process) signal(sig)", Do: refuseIf("rtsearch_checkSignal(p, sig)", "refusal")},
	},
	Files: []spec.File{{Package: "os", Folder: added, Name: "sandbox_os_unix.go"}},
}

// environment finds the sandbox in the environment, and passes it on.
var environment = spec.Table{
	Set: site.IsolationHooks,
	Hooks: []spec.Hook{
		{
			// A test that starts its own binary often gives it a new environment, in which the hooks would do nothing.
			Package: "os", Func: "StartProcess(name, _, attr)",
			Do: spec.Action{
				If:   "attr != nil && attr.Env != nil && rtsearch_isOwnBinary(name)",
				Code: "confined := *attr; confined.Env = syscall.Rtsearch_withSandbox(confined.Env); attr = &confined",
			},
		},
	},
	Files: []spec.File{
		{Package: "syscall", Folder: added, Name: "sandbox_syscall.go"},
		{Package: "os", Folder: added, Name: "sandbox_os.go"},
	},
}

// lookups checks the names that the program resolves. A DNS query leaves
// the machine too, and a refusal at this point can name the host.
var lookups = spec.Table{
	Set: site.IsolationHooks,
	Hooks: []spec.Hook{
		{Package: "net", Func: "(r *Resolver) lookupIPAddr(_, _, host)", Do: answerLookup("rtsearch_lookupIP(host)")},
		{Package: "net", Func: "(r *Resolver) LookupHost(_, host)", Do: answerLookup("rtsearch_lookup(host)")},
		{Package: "net", Func: "(r *Resolver) lookupCNAME(_, name)", Do: refuseIf("rtsearch_checkName(name)", `"", refusal`)},
		{Package: "net", Func: "(r *Resolver) lookupSRV(_, _, _, name)", Do: refuseIf("rtsearch_checkName(name)", `"", nil, refusal`)},
		{Package: "net", Func: "(r *Resolver) lookupMX(_, name)", Do: refuseIf("rtsearch_checkName(name)", "nil, refusal")},
		{Package: "net", Func: "(r *Resolver) lookupNS(_, name)", Do: refuseIf("rtsearch_checkName(name)", "nil, refusal")},
		{Package: "net", Func: "(r *Resolver) lookupTXT(_, name)", Do: refuseIf("rtsearch_checkName(name)", "nil, refusal")},
		{Package: "net", Func: "(r *Resolver) lookupAddr(_, addr)", Do: refuseIf("rtsearch_checkAddress(addr)", "nil, refusal")},
	},
	Files: []spec.File{{Package: "net", Folder: added, Name: "sandbox_net.go"}},
}

// answerLookup makes the hooked function return the addresses or the refusal that a call yields, if it yields either.
func answerLookup(call string) spec.Action {
	return spec.Action{If: "found, refusal := " + call + "; found != nil || refusal != nil", Code: "return found, refusal"}
}

// landlock lets a program that a debugger starts restrict itself. That has to happen as soon as it knows its
// environment, while it has only one thread. Go 1.26 renamed the package with the runtime's system calls.
var landlock = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Linux,
	Hooks: []spec.Hook{
		{
			Package: "runtime", Func: "goenvs()", Until: "go1.25", At: spec.End,
			Do: spec.Action{Code: "rtsearch_restrictSelf(syscall.Syscall6, syscall.SYS_PRCTL)"},
		},
		{
			Package: "runtime", Func: "goenvs()", Since: "go1.26", At: spec.End,
			Do: spec.Action{Code: "rtsearch_restrictSelf(linux.Syscall6, linux.SYS_PRCTL)"},
		},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "sandbox_landlock.go"}},
}
