package process

import (
	"errors"
	"os"
	"sync"
	"syscall"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// Streams say where a program's input and output go. By default the program shares the standard
// streams of this process, and runs in the foreground of their terminal.
type Streams struct {
	// Terminal is the path of a pseudo-terminal. It takes the place of each stream that would be a
	// terminal, and of /dev/tty.
	Terminal string
	// Stdout and Stderr, if set, receive the program's output. The caller still has to close them.
	Stdout, Stderr *os.File
	// Foreground puts the program in the foreground of the terminal of standard output, even if
	// standard input is not that terminal. On Windows, a program that is launched gets Ctrl-C only if this is set.
	Foreground bool
	// NoInput gives the program an empty standard input.
	NoInput bool
	// ReplayInput asks the caller of [Launch] to give each program a copy of a pipe on standard input.
	ReplayInput bool
}

// errPtraceForbidden explains a refusal by the system to let this process debug another.
var errPtraceForbidden = errors.New("ptrace is forbidden here, so the program cannot be paused; " +
	"give a container --cap-add=SYS_PTRACE, set kernel.yama.ptrace_scope to 0 or 1, and leave any other debugger")

// Launch starts a program in the folder dir, and stops it before its first instruction.
// An empty dir stands for the current folder, and a nil env for the environment of this process.
// Where the program would share the standard input of this process, it gets stdin.
func Launch(command []string, dir string, env []string, stdin *os.File, streams Streams) (*Process, error) {
	config := &debugger.Config{Backend: "default", WorkingDir: dir}
	reclaimTerminal, err := configureStreams(config, streams)
	if err != nil {
		return nil, err
	}
	d, backend, err := launch(config, command, withFolder(env, dir), stdin)
	if err != nil {
		reclaimTerminal()
		if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) {
			return nil, errPtraceForbidden
		}
		return nil, err
	}
	p := &Process{backend: backend}
	p.setDebugger(d)
	if streams.Foreground && streams.Terminal == "" {
		reclaimTerminal = moveToForeground(p.pid, reclaimTerminal)
	}
	p.watcher = startWatcher(p.pid, false)
	p.reclaimTerminal = sync.OnceFunc(reclaimTerminal)
	return p, nil
}

// withFolder returns env with the variable that names the folder dir. Package exec sets that only in a nil environment.
func withFolder(env []string, dir string) []string {
	if env == nil || dir == "" {
		return env
	}
	return environ.With(env, "PWD="+dir)
}

// configureStreams translates streams into Delve's configuration. It returns a function that takes
// the terminal back from the program.
func configureStreams(config *debugger.Config, streams Streams) (reclaimTerminal func(), err error) {
	if streams.Stdout != nil {
		config.Stdout, err = redirectTo(streams.Stdout)
		if err != nil {
			return nil, err
		}
	}
	if streams.Stderr != nil {
		config.Stderr, err = redirectTo(streams.Stderr)
		if err != nil {
			return nil, err
		}
	}
	if streams.NoInput {
		config.Stdin = os.DevNull
	}
	if streams.NoInput && streams.Terminal == "" && !sharesConsole {
		return func() {}, nil
	}
	return configureTerminal(config, streams)
}
