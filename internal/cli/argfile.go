package cli

// An editor starts rtsearch as "rtsearch @FILE", because its terminals would substitute variables
// of their own in a command line. The file holds the arguments, a folder and environment variables.
// It may also hold a heading, with which the terminal says what it runs.

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/render"
)

// argumentFile returns the FILE of "rtsearch @FILE", and whether the arguments have that form.
func argumentFile(args []string) (file string, ok bool) {
	if len(args) != 1 {
		return "", false
	}
	return strings.CutPrefix(args[0], "@")
}

// runArgumentFile starts rtsearch anew, with the arguments, the folder and the environment that the file holds.
// So every command behaves just as if a shell had started it in that way.
func runArgumentFile(file string) error {
	cmd, err := readArgumentFile(file)
	if err != nil {
		return err
	}
	return replaceProcess(cmd)
}

// readArgumentFile returns the run of this executable that the file describes, and prints its heading.
func readArgumentFile(file string) (*exec.Cmd, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var line struct {
		Args []string
		Cwd  string
		Env  map[string]string

		Heading string
	}
	if err := json.Unmarshal(data, &line); err != nil {
		return nil, fmt.Errorf("%s holds no command line: %w", file, err)
	}
	if _, ok := argumentFile(line.Args); ok { // A file that named itself would start rtsearch for ever.
		return nil, fmt.Errorf("%s holds no command line: it names another argument file", file)
	}

	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, line.Args...)
	cmd.Args[0] = os.Args[0]
	cmd.Env, err = environ.WithMap(os.Environ(), line.Env)
	if err != nil {
		return nil, err
	}
	if line.Cwd != "" {
		cmd.Dir, err = environ.WorkingFolder(line.Cwd)
		if err != nil {
			return nil, err
		}
		cmd.Env = environ.With(cmd.Env, "PWD="+cmd.Dir) // PWD keeps the symbolic links in the names of files.
	}
	if line.Heading != "" {
		fmt.Fprintln(os.Stderr, render.Escape(line.Heading))
	}
	return cmd, nil
}
