package intercept

import (
	"errors"
	"os"

	"github.com/prometheus/procfs"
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
