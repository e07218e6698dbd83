//go:build unix

package debugserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// launchCommand returns a command, without its path, that has the folder, the environment and the streams of a program,
// and the arguments that make debugserver hand them on. It puts null in place of any stream that the program lacks.
//
// debugserver opens the program's streams by path. On macOS, opening /dev/stdout duplicates the descriptor,
// so the program shares the offset and the flags of the original, which may also be a pipe or a socket.
func launchCommand(program *exec.Cmd, null *os.File) *exec.Cmd {
	var streams []*os.File
	for _, stream := range []any{program.Stdin, program.Stdout, program.Stderr} {
		file, _ := stream.(*os.File)
		if file == nil {
			file = null
		}
		streams = append(streams, file)
	}
	stdinPath := "/dev/stdin"
	if term.IsTerminal(int(streams[0].Fd())) { // debugserver prints its banner if its own input is a terminal
		stdinPath, streams[0] = terminalPath(streams), null
	}
	cmd := &exec.Cmd{
		Args: []string{"--stdin-path", stdinPath, "--stdout-path", "/dev/stdout", "--stderr-path", "/dev/stderr", "--forward-env"},
		Dir:  program.Dir, Env: []string{}, Stdin: streams[0], Stdout: streams[1], Stderr: streams[2],
	}
	for _, entry := range program.Environ() {
		// macOS takes the variables of the dynamic linker from Apple's own programs, and
		// DYLD_INSERT_LIBRARIES would crash debugserver. So they go around it, as arguments.
		if strings.HasPrefix(entry, "DYLD_") || strings.HasPrefix(entry, "LD_") {
			cmd.Args = append(cmd.Args, "--env", entry)
		} else {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	return cmd
}

// terminalPath returns a path by which debugserver can open the terminal that is the first of the standard streams.
func terminalPath(streams []*os.File) string {
	terminal, _ := streams[0].Stat() // Without the information, no file counts as the same.
	// debugserver would open a device only for reading, but some programs also write to their standard input.
	for fd := unix.Stdout; fd <= unix.Stderr; fd++ {
		info, _ := streams[fd].Stat()
		flags, _ := unix.FcntlInt(streams[fd].Fd(), unix.F_GETFL, 0)
		if os.SameFile(info, terminal) && flags&unix.O_ACCMODE == unix.O_RDWR {
			return fmt.Sprint("/dev/fd/", fd)
		}
	}
	// On macOS, poll and kqueue do not work on /dev/tty, so the terminal's own name is better.
	onMacOS, _ := filepath.Glob("/dev/ttys*")
	onLinux, _ := filepath.Glob("/dev/pts/*")
	for _, path := range slices.Concat(onMacOS, onLinux) {
		if info, _ := os.Stat(path); os.SameFile(info, terminal) {
			return path
		}
	}
	return "/dev/tty"
}
