//go:build !linux

package intercept

import "errors"

// Parent returns the executable of the parent process, and the arguments and the environment that it started with.
func Parent() (path string, args, env []string, _ error) {
	return "", nil, nil, errors.New("only on Linux can rtsearch read the arguments of another process")
}
