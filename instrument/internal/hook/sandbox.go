package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// sandboxHooks ask rtsearch before a program changes a file, connects, looks up a name or sends a signal.
// Most are on the wrappers of system calls, which packages os and net have to go through.
var sandboxHooks = inSet(site.IsolationHooks,
	on(unix, fileChecks, socketChecks, processChecks, lookupChecks),
	on([]string{"linux"}, linuxFileChecks, landlockHooks),
	on([]string{"darwin"}, darwinFileChecks),
)

// on joins lists of hooks, and limits them all to some systems.
func on(systems []string, lists ...[]Hook) []Hook {
	hooks := slices.Concat(lists...)
	for i := range hooks {
		hooks[i].systems = systems
	}
	return hooks
}

// A pathArgument is a file that a system call changes. Its fields are Go expressions.
type pathArgument struct {
	question  string
	dir, path string // as openat(2) takes them
}

// workingDir stands for AT_FDCWD, since the checks take any negative descriptor for it.
const workingDir = "-1"

func may(q sandbox.Question, dir, path string) pathArgument {
	return pathArgument{fmt.Sprintf("%q", q), dir, path}
}

// mayChange is for a call whose flags say whether it follows a symbolic link.
func mayChange(dir, path, flags string) pathArgument {
	return pathArgument{"@Rtsearch_change(" + flags + ")", dir, path}
}

const atCalls = "internal/syscall/unix" // which os.Root and os.RemoveAll use

// inSyscall returns a hook whose code has @ before each name of package syscall.
func inSyscall(pkg, function, code string) Hook {
	qualifier := "syscall."
	if pkg == "syscall" {
		qualifier = ""
	}
	return Hook{Package: pkg, Func: function, action: always(strings.ReplaceAll(code, "@", qualifier))}
}

// checksFiles hooks a function that returns only an error.
func checksFiles(pkg, function string, arguments ...pathArgument) Hook {
	var code strings.Builder
	for _, a := range arguments {
		fmt.Fprintf(&code, "if skip, refusal := @Rtsearch_checkFile(%s, %s, %s); skip { return refusal }; ", a.question, a.dir, a.path)
	}
	return inSyscall(pkg, function, code.String())
}

func checksOpen(pkg, function, dir, path, flags string) Hook {
	return inSyscall(pkg, function, fmt.Sprintf("if skip, opened, refusal := @Rtsearch_checkOpen(%s, %s, %s); skip { return opened, refusal }", dir, path, flags))
}

var fileChecks = []Hook{
	checksFiles("syscall", "Truncate", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Fchmod", may(sandbox.MayChange, "$1", `""`)),
	checksFiles("syscall", "Fchown", may(sandbox.MayChange, "$1", `""`)),
	checksFiles("syscall", "Futimes", may(sandbox.MayChange, "$1", `""`)),
	checksFiles("syscall", "Utimes", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Lchown", may(sandbox.MayChangeLink, workingDir, "$1")),
	checksFiles("syscall", "utimensat", mayChange("$1", "$2", "$4")),

	checksOpen(atCalls, "Openat", "$1", "$2", "$3"),
	checksFiles(atCalls, "Mkdirat", may(sandbox.MayCreate, "$1", "$2")),
	checksFiles(atCalls, "Unlinkat", may(sandbox.MayRemove, "$1", "$2")),
	checksFiles(atCalls, "Renameat", may(sandbox.MayRemove, "$1", "$2"), may(sandbox.MayReplace, "$3", "$4")),
	checksFiles(atCalls, "Linkat", may(sandbox.MayLink, "$1", "$2"), may(sandbox.MayCreate, "$3", "$4")),
	checksFiles(atCalls, "Symlinkat", may(sandbox.MayCreate, "$2", "$3")),
	checksFiles(atCalls, "Fchmodat", mayChange("$1", "$2", "$4")),
	checksFiles(atCalls, "Fchownat", mayChange("$1", "$2", "$5")),
}

// linuxFileChecks are on the calls that take a folder, since on Linux the others lead to them.
var linuxFileChecks = []Hook{
	checksOpen("syscall", "openat", "$1", "$2", "$3"),
	checksFiles("syscall", "Mkdirat", may(sandbox.MayCreate, "$1", "$2")),
	checksFiles("syscall", "Mknodat", may(sandbox.MayCreate, "$1", "$2")),
	checksFiles("syscall", "unlinkat", may(sandbox.MayRemove, "$1", "$2")),
	checksFiles("syscall", "Renameat", may(sandbox.MayRemove, "$1", "$2"), may(sandbox.MayReplace, "$3", "$4")),
	checksFiles("syscall", "linkat", may(sandbox.MayLink, "$1", "$2"), may(sandbox.MayCreate, "$3", "$4")),
	checksFiles("syscall", "symlinkat", may(sandbox.MayCreate, "$2", "$3")),
	checksFiles("syscall", "Fchmodat", mayChange("$1", "$2", "$4")),
	checksFiles("syscall", "Fchownat", mayChange("$1", "$2", "$5")),
	checksFiles("syscall", "Futimesat", may(sandbox.MayChange, "$1", "$2")),
	checksFiles("syscall", "Utime", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Setxattr", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Removexattr", may(sandbox.MayChange, workingDir, "$1")),
}

var darwinFileChecks = []Hook{
	checksOpen("syscall", "Open", workingDir, "$1", "$2"),
	checksFiles("syscall", "Mkdir", may(sandbox.MayCreate, workingDir, "$1")),
	checksFiles("syscall", "Mkfifo", may(sandbox.MayCreate, workingDir, "$1")),
	checksFiles("syscall", "Mknod", may(sandbox.MayCreate, workingDir, "$1")),
	checksFiles("syscall", "Unlink", may(sandbox.MayRemove, workingDir, "$1")),
	checksFiles("syscall", "Rmdir", may(sandbox.MayRemove, workingDir, "$1")),
	checksFiles("syscall", "Rename", may(sandbox.MayRemove, workingDir, "$1"), may(sandbox.MayReplace, workingDir, "$2")),
	checksFiles("syscall", "Link", may(sandbox.MayChange, workingDir, "$1"), may(sandbox.MayCreate, workingDir, "$2")), // it follows a symbolic link
	checksFiles("syscall", "Symlink", may(sandbox.MayCreate, workingDir, "$2")),
	checksFiles("syscall", "Chmod", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Chown", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Chflags", may(sandbox.MayChange, workingDir, "$1")),
	checksFiles("syscall", "Exchangedata", may(sandbox.MayChange, workingDir, "$1"), may(sandbox.MayChange, workingDir, "$2")),
}

func checksSocket(function string, q sandbox.Question, address, results string) Hook {
	return inSyscall("syscall", function, fmt.Sprintf("if refusal := rtsearch_checkSocket(%q, $1, %s); refusal != nil { return %s }", q, address, results))
}

var socketChecks = []Hook{
	checksSocket("connect", sandbox.MayConnect, "$2, $3", "refusal"),
	checksSocket("sendto", sandbox.MayConnect, "$4, $5", "refusal"),
	checksSocket("sendmsg", sandbox.MayConnect, "unsafe.Pointer($2.Name), _Socklen($2.Namelen)", "0, refusal"),
	checksSocket("bind", sandbox.MayBind, "$2, $3", "refusal"),
	inSyscall("syscall", "bind", "defer rtsearch_bound($1)"),
}

var processChecks = []Hook{
	inSyscall("syscall", "Kill", "if refusal := Rtsearch_checkSignal($1, $2); refusal != nil { return refusal }"),
	// Package os may signal through a pidfd. A child of the program that has ended is no process, and is not refused.
	inSyscall("os", "(*Process).signal", "if number, ok := $1.(@Signal); ok && $0.Pid > 0 { if refusal := @Rtsearch_checkSignal($0.Pid, number); refusal != nil { return refusal } }"),
	// A test that starts its own binary often gives it a new environment, in which the hooks would do nothing.
	inSyscall("os", "StartProcess", "if self, _ := Executable(); $3 != nil && $3.Env != nil && ($1 == self || len(Args) > 0 && $1 == Args[0]) "+
		"{ confined := *$3; confined.Env = @Rtsearch_withSandbox(confined.Env); $3 = &confined }"),
}

func checksLookup(function, name, results string) Hook {
	return Hook{Package: "net", Func: function, action: always(fmt.Sprintf("if _, refusal := rtsearch_lookup(%s); refusal != nil { return %s }", name, results))}
}

// lookupChecks are needed because a query leaves the machine too, and because a refusal should name the host.
var lookupChecks = []Hook{
	{Package: "net", Func: "(*Resolver).lookupIPAddr", action: always("if found, refusal := rtsearch_lookupIP($3); found != nil || refusal != nil { return found, refusal }")},
	{Package: "net", Func: "(*Resolver).LookupHost", action: always("if found, refusal := rtsearch_lookup($2); found != nil || refusal != nil { return found, refusal }")},
	checksLookup("(*Resolver).lookupCNAME", "$2", `"", refusal`),
	checksLookup("(*Resolver).lookupSRV", "$4", `"", nil, refusal`),
	checksLookup("(*Resolver).lookupMX", "$2", "nil, refusal"),
	checksLookup("(*Resolver).lookupNS", "$2", "nil, refusal"),
	checksLookup("(*Resolver).lookupTXT", "$2", "nil, refusal"),
	{Package: "net", Func: "(*Resolver).lookupAddr", action: always("if refusal := rtsearch_lookupAddr($2); refusal != nil { return nil, refusal }")},
}

// landlockHooks let a program that a debugger starts restrict itself. That has to
// happen as soon as it knows its environment, while it still has only one thread.
var landlockHooks = []Hook{
	{Package: "runtime", Func: "goenvs", Until: "go1.25", action: restricts("syscall")},
	{Package: "runtime", Func: "goenvs", Since: "go1.26", action: restricts("linux")},
}

// restricts takes the name under which the runtime imports its system calls.
func restricts(pkg string) action {
	const code = `if number := gogetenv($sandbox.EnterVariable); number != "" && number != "-" { ` +
		`const setNoNewPrivs, restrictSelf = 38, 446; var ruleset uintptr; for _, digit := range number { ruleset = 10*ruleset + uintptr(digit-'0') }; ` +
		`%[1]s.Syscall6(%[1]s.SYS_PRCTL, setNoNewPrivs, 1, 0, 0, 0, 0); ` +
		`if _, _, errno := %[1]s.Syscall6(restrictSelf, ruleset, 0, 0, 0, 0, 0); errno != 0 { print("rtsearch: Landlock has failed with errno ", errno, "\n"); exit(2) }; ` +
		`closefd(int32(ruleset)) }`
	a := always(fmt.Sprintf(code, pkg))
	a.place = atEnd
	return a
}
