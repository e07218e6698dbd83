package intercept

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Parent returns the executable of the parent process, and the arguments and the environment that it started with.
func Parent() (path string, args, env []string, _ error) {
	parent, err := procfs.NewProc(os.Getppid())
	if err != nil {
		return "", nil, nil, err
	}
	path, pathErr := parent.Executable()
	args, argsErr := parent.CmdLine()
	env, envErr := parent.Environ()
	return path, args, env, errors.Join(pathErr, argsErr, envErr)
}

// startedAs returns the path by which this process has been started, or "". Unlike
// os.Args it has the folder, and unlike [os.Executable] it leaves a symbolic link unresolved.
func startedAs() string {
	const atExecfn = 31 // the entry of the auxiliary vector that points to the path
	entries, _ := unix.Auxv()
	i := slices.IndexFunc(entries, func(entry [2]uintptr) bool { return entry[0] == atExecfn })
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return ""
	}
	defer memory.Close()
	path := make([]byte, unix.PathMax)
	if i >= 0 {
		_, _ = memory.ReadAt(path, int64(entries[i][1])) // the read stops short at the top of the stack
	}
	return unix.ByteSliceToString(path)
}

// Started returns the executables of the processes with the interception
// in their environment that have started since the last call, and still run.
func (w *Watcher) Started() (executables []string) {
	processes, _ := procfs.AllProcs()
	running := make(map[int]string)
	for _, process := range processes {
		path, _ := process.Executable()
		running[process.PID] = path
		if path == "" || path == w.running[process.PID] {
			continue
		}
		env, err := process.Environ()
		if err == nil && len(env) == 0 {
			delete(running, process.PID) // in the middle of an exec, a process has its new executable but no environment
		}
		if slices.ContainsFunc(env, func(entry string) bool { return strings.Contains(entry, w.Folder.Path) }) {
			executables = append(executables, path)
		}
	}
	w.running = running
	return executables
}

// InUse reports whether some process has the folder in its environment.
func (f *Folder) InUse() bool {
	watcher := Watcher{Folder: f}
	return len(watcher.Started()) > 0
}
