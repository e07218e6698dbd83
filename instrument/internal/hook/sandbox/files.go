package sandbox

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// atCalls is the package with the system calls that os.Root and os.RemoveAll use.
const atCalls = "internal/syscall/unix"

// unixFiles checks the calls that are the same on Linux and macOS.
var unixFiles = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		checkFiles("syscall", "Truncate(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Fchmod(fd)", ask(sandbox.MayChange, "fd", `""`)),
		checkFiles("syscall", "Fchown(fd)", ask(sandbox.MayChange, "fd", `""`)),
		checkFiles("syscall", "Futimes(fd)", ask(sandbox.MayChange, "fd", `""`)),
		checkFiles("syscall", "Utimes(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Lchown(path)", ask(sandbox.MayChangeLink, workingDir, "path")),
		checkFiles("syscall", "utimensat(dir, path, _, flags)", askByFlags("dir", "path", "flags")),

		checkOpen(atCalls, "Openat(dir, path, flags)", "dir"),
		checkFiles(atCalls, "Mkdirat(dir, path)", ask(sandbox.MayCreate, "dir", "path")),
		checkFiles(atCalls, "Unlinkat(dir, path)", ask(sandbox.MayRemove, "dir", "path")),
		checkFiles(atCalls, "Renameat(oldDir, oldPath, newDir, newPath)",
			ask(sandbox.MayRemove, "oldDir", "oldPath"), ask(sandbox.MayReplace, "newDir", "newPath")),
		checkFiles(atCalls, "Linkat(oldDir, oldPath, newDir, newPath)",
			ask(sandbox.MayLink, "oldDir", "oldPath"), ask(sandbox.MayCreate, "newDir", "newPath")),
		checkFiles(atCalls, "Symlinkat(_, dir, path)", ask(sandbox.MayCreate, "dir", "path")),
		checkFiles(atCalls, "Fchmodat(dir, path, _, flags)", askByFlags("dir", "path", "flags")),
		checkFiles(atCalls, "Fchownat(dir, path, _, _, flags)", askByFlags("dir", "path", "flags")),
	},
	Files: []spec.File{{Package: "syscall", Folder: added, Name: "sandbox_syscall_unix.go"}},
}

// linuxFiles mostly checks the calls that take a folder, because on Linux calls such as Mkdir lead to them.
var linuxFiles = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Linux,
	Hooks: []spec.Hook{
		checkOpen("syscall", "openat(dir, path, flags)", "dir"),
		checkFiles("syscall", "Mkdirat(dir, path)", ask(sandbox.MayCreate, "dir", "path")),
		checkFiles("syscall", "Mknodat(dir, path)", ask(sandbox.MayCreate, "dir", "path")),
		checkFiles("syscall", "unlinkat(dir, path)", ask(sandbox.MayRemove, "dir", "path")),
		checkFiles("syscall", "Renameat(oldDir, oldPath, newDir, newPath)",
			ask(sandbox.MayRemove, "oldDir", "oldPath"), ask(sandbox.MayReplace, "newDir", "newPath")),
		checkFiles("syscall", "linkat(oldDir, oldPath, newDir, newPath)",
			ask(sandbox.MayLink, "oldDir", "oldPath"), ask(sandbox.MayCreate, "newDir", "newPath")),
		checkFiles("syscall", "symlinkat(_, dir, path)", ask(sandbox.MayCreate, "dir", "path")),
		checkFiles("syscall", "Fchmodat(dir, path, _, flags)", askByFlags("dir", "path", "flags")),
		checkFiles("syscall", "Fchownat(dir, path, _, _, flags)", askByFlags("dir", "path", "flags")),
		checkFiles("syscall", "Futimesat(dir, path)", ask(sandbox.MayChange, "dir", "path")),
		checkFiles("syscall", "Utime(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Setxattr(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Removexattr(path)", ask(sandbox.MayChange, workingDir, "path")),
	},
	Files: []spec.File{{Package: "syscall", Folder: added, Name: "sandbox_syscall_linux.go"}},
}

var darwinFiles = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Darwin,
	Hooks: []spec.Hook{
		checkOpen("syscall", "Open(path, flags)", workingDir),
		checkFiles("syscall", "Mkdir(path)", ask(sandbox.MayCreate, workingDir, "path")),
		checkFiles("syscall", "Mkfifo(path)", ask(sandbox.MayCreate, workingDir, "path")),
		checkFiles("syscall", "Mknod(path)", ask(sandbox.MayCreate, workingDir, "path")),
		checkFiles("syscall", "Unlink(path)", ask(sandbox.MayRemove, workingDir, "path")),
		checkFiles("syscall", "Rmdir(path)", ask(sandbox.MayRemove, workingDir, "path")),
		checkFiles("syscall", "Rename(from, to)", ask(sandbox.MayRemove, workingDir, "from"), ask(sandbox.MayReplace, workingDir, "to")),
		// On macOS, Link follows a symbolic link, as MayChange does and MayLink does not.
		checkFiles("syscall", "Link(path, link)", ask(sandbox.MayChange, workingDir, "path"), ask(sandbox.MayCreate, workingDir, "link")),
		checkFiles("syscall", "Symlink(_, link)", ask(sandbox.MayCreate, workingDir, "link")),
		checkFiles("syscall", "Chmod(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Chown(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Chflags(path)", ask(sandbox.MayChange, workingDir, "path")),
		checkFiles("syscall", "Exchangedata(path1, path2)",
			ask(sandbox.MayChange, workingDir, "path1"), ask(sandbox.MayChange, workingDir, "path2")),
		// Nothing confines another program, so it counts as a write to its working folder.
		{Package: "syscall", Func: "forkExec(_, _, attr)", Do: refuseIf("rtsearch_checkStart(attr)", "0, refusal")},
		{Package: "syscall", Func: "Exec()", Do: refuseIf("rtsearch_checkStart(nil)", "refusal")},
	},
	Files: []spec.File{{Package: "syscall", Folder: added, Name: "sandbox_syscall_darwin.go"}},
}

// A fileCheck is a question about one file that a system call changes. The strings are Go expressions.
type fileCheck struct {
	dir, path string // as openat(2) takes them; an empty path stands for the open file dir itself

	// Only one of these is set.
	question sandbox.Question
	flags    string // the call's AT_ flags, which choose between MayChange and MayChangeLink
}

// workingDir stands for AT_FDCWD. The checks take any negative descriptor for the working folder.
const workingDir = "-1"

func ask(q sandbox.Question, dir, path string) fileCheck {
	return fileCheck{dir: dir, path: path, question: q}
}

func askByFlags(dir, path, flags string) fileCheck {
	return fileCheck{dir: dir, path: path, flags: flags}
}

// checkFiles returns the hook for a function that changes files and returns only an error.
func checkFiles(pkg, function string, checks ...fileCheck) spec.Hook {
	var statements []string
	for _, c := range checks {
		question := spec.Source(c.question)
		if c.flags != "" {
			question = syscallName(pkg, "Rtsearch_changeQuestion") + "(" + c.flags + ")"
		}
		call := fmt.Sprintf("%s(%s, %s, %s)", syscallName(pkg, "Rtsearch_checkFile"), question, c.dir, c.path)
		statements = append(statements, "if skip, refusal := "+call+"; skip { return refusal }")
	}
	return spec.Hook{Package: pkg, Func: function, Do: spec.Action{Code: strings.Join(statements, "; ")}}
}

// checkOpen returns the hook for a function that opens a file in dir. Its parameters must include path and flags.
func checkOpen(pkg, function, dir string) spec.Hook {
	call := fmt.Sprintf("%s(%s, path, flags)", syscallName(pkg, "Rtsearch_checkOpen"), dir)
	return spec.Hook{
		Package: pkg, Func: function,
		Do: spec.Action{If: "skip, opened, refusal := " + call + "; skip", Code: "return opened, refusal"},
	}
}

// syscallName returns how the code of a package refers to a name that is declared in package syscall.
func syscallName(pkg, name string) string {
	if pkg == "syscall" {
		return name
	}
	return "syscall." + name
}
