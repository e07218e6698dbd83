package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// sharesConsole says that a program has the console of this process whatever its streams are, and is never in the background.
const sharesConsole = runtime.GOOS == "windows"

// newCommand returns the command that runs a program in dir. A relative path of the program starts at this process's folder.
func newCommand(command []string, dir string, env []string) (*exec.Cmd, error) {
	path, err := filepath.Abs(command[0])
	return &exec.Cmd{Path: path, Args: append([]string{path}, command[1:]...), Dir: dir, Env: env}, err
}

// connectStreams gives cmd the streams of config. The terminal config.TTY, which it returns if there is one, takes the place
// of each stream for which config names nothing else. closeFiles closes all that it has opened, and the files in config.
func connectStreams(cmd *exec.Cmd, config *debugger.Config, stdin *os.File) (terminal *os.File, closeFiles func(), err error) {
	opened := []*os.File{config.Stdout.File, config.Stderr.File}
	closeFiles = func() {
		for _, file := range opened {
			_ = file.Close() // The file may be nil.
		}
	}
	open := func(path string) *os.File {
		file, openErr := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY, 0)
		opened = append(opened, file)
		err = errors.Join(err, openErr)
		return file
	}

	streams := []*os.File{nil, os.Stdout, os.Stderr} // indexed by file descriptor
	if config.TTY != "" {
		terminal = open(config.TTY)
		streams = []*os.File{terminal, terminal, terminal}
	}
	if config.Foreground || sharesConsole {
		streams[0] = stdin
	}
	for i, redirect := range []proc.OutputRedirect{{Path: config.Stdin}, config.Stdout, config.Stderr} {
		if redirect.Path != "" {
			streams[i] = open(redirect.Path)
		} else if redirect.File != nil {
			streams[i] = redirect.File
		}
	}
	if err != nil {
		closeFiles()
		return nil, nil, err
	}
	cmd.Stdout, cmd.Stderr = streams[1], streams[2]
	if streams[0] != nil { // A nil *os.File is not a nil io.Reader.
		cmd.Stdin = streams[0]
	}
	return terminal, closeFiles, nil
}

// takesForeground reports whether a command that [connectStreams] has connected reads the terminal of this process.
func takesForeground(cmd *exec.Cmd, config *debugger.Config) bool {
	stdin, ok := cmd.Stdin.(*os.File)
	return ok && config.TTY == "" && config.Foreground && isTerminal(stdin)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
