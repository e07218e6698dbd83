//go:build unix

package intercept

import "syscall"

// Replace runs a command in the place of this process, so that the command has its
// id, its signals, its streams and its exit code. It returns only if that fails.
func Replace(path string, args, env []string) error { return syscall.Exec(path, args, env) }
