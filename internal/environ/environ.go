// Package environ treats an environment as a value, so that no code has to change the
// environment of this process in order to pass variables to another one.
//
// An environment is a list of "NAME=value" entries, as in [exec.Cmd.Env]. The last entry for
// a name counts, and a nil list stands for the environment of this process.
package environ

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Get returns the value of a variable in env, or "" if the variable is not set.
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(entries(env)) {
		if value, ok := valueOf(entry, name); ok {
			return value
		}
	}
	return ""
}

// With returns a copy of env in which the given "NAME=value" entries are set.
func With(env []string, added ...string) []string {
	result := entries(env)
	for _, entry := range added {
		name, _, _ := strings.Cut(entry, "=")
		result = append(Without(result, name), entry)
	}
	return result
}

// WithMap is like [With], for variables that a user has given by name. It fails if a variable
// could not be set. If there are no variables, it returns env itself, which may be nil.
func WithMap(env []string, variables map[string]string) ([]string, error) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, fmt.Errorf("bad variable %q in env", name)
		}
		env = With(env, name+"="+value)
	}
	return env, nil
}

// Without returns a copy of env that lacks a variable.
func Without(env []string, name string) []string {
	return slices.DeleteFunc(entries(env), func(entry string) bool {
		_, ok := valueOf(entry, name)
		return ok
	})
}

// LookPath is like [exec.LookPath] for the bare name of a command, but searches the PATH of env.
// A relative folder in that PATH is ignored, because package exec refuses to run a command from one.
func LookPath(env []string, command string) (string, error) {
	if env == nil {
		return exec.LookPath(command)
	}
	for _, dir := range filepath.SplitList(Get(env, "PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, command)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: command, Err: exec.ErrNotFound}
}

// entries returns the entries of env in a new list.
func entries(env []string) []string {
	if env == nil {
		return os.Environ()
	}
	return slices.Clone(env)
}

// valueOf returns the value of an entry, if the entry sets the named variable.
func valueOf(entry, name string) (value string, ok bool) {
	key, value, _ := strings.Cut(entry, "=")
	if runtime.GOOS == "windows" {
		return value, strings.EqualFold(key, name)
	}
	return value, key == name
}
