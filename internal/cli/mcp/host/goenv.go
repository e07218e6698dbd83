package host

// This file has the environment in which the go command builds a program.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/goenv"
)

// buildVariables returns those of some variables that are meant for the go command. Another
// one, such as a HOME for the program's files, would make the build begin with empty caches.
func buildVariables(variables map[string]string) map[string]string {
	variables = maps.Clone(variables)
	maps.DeleteFunc(variables, func(name, _ string) bool {
		isTool := slices.Contains([]string{"CC", "CXX", "PKG_CONFIG", "PKG_CONFIG_PATH"}, name)
		return !isTool && !strings.HasPrefix(name, "GO") && !strings.HasPrefix(name, "CGO_")
	})
	return variables
}

// GoFlags returns the GOFLAGS with which the program is built, also if "go env -w" has set them.
// It returns "" if they are unknown, as for a command that does its own building.
func (s *Spec) GoFlags(ctx context.Context) string {
	env, err := environ.WithMap(nil, buildVariables(s.Env))
	if err != nil || len(s.Command) > 0 {
		return ""
	}
	return goenv.Read(ctx, s.Dir, env, "GOFLAGS")["GOFLAGS"] // The build has reported any fault of the go command.
}
