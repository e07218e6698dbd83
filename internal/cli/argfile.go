package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// expandArgFile returns the arguments that "rtsearch @FILE" stands for, and takes on
// the file's folder and environment. It is for editors, whose terminals would look
// for variables of their own in a command line.
func expandArgFile(args []string) ([]string, error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return args, nil
	}
	data, err := os.ReadFile(args[0][1:])
	if err != nil {
		return nil, err
	}
	line := struct {
		Args []string
		Cwd  string
		Env  map[string]string
	}{Args: []string{}} // for nil, cobra would go back to os.Args
	if err := json.Unmarshal(data, &line); err != nil {
		return nil, fmt.Errorf("%s holds no command line: %w", args[0][1:], err)
	}
	for name, value := range line.Env {
		if err := os.Setenv(name, value); err != nil {
			return nil, fmt.Errorf("bad variable %q in env", name)
		}
	}
	if line.Cwd == "" {
		return line.Args, nil
	} else if err := os.Chdir(line.Cwd); err != nil {
		return nil, err
	}
	return line.Args, os.Setenv("PWD", line.Cwd) // which keeps symbolic links in the names of files
}
