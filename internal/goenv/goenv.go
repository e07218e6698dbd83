// Package goenv asks the go command for its settings, whatever GOFLAGS holds.
package goenv

import (
	"context"
	"encoding/json"
	"os/exec"

	"github.com/rtsearch/rtsearch/internal/environ"
)

// Args returns the arguments with which "go env" prints the named settings as JSON. They overrule
// the flags in GOFLAGS that are meant for another subcommand, as -u is for go get, but that go env knows too.
func Args(names ...string) []string {
	return append([]string{"-json", "-changed=false", "-u=false", "-w=false", "-n=false", "-x=false"}, names...)
}

// Read returns the named settings of the go command in a folder. An empty dir stands for the current folder,
// and a nil env for the environment of this process. The result is empty if the go command is missing or fails.
func Read(ctx context.Context, dir string, env []string, names ...string) (settings map[string]string) {
	path, err := environ.LookPath(env, "go")
	if err != nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, path, append([]string{"env"}, Args(names...)...)...)
	cmd.Dir, cmd.Env = dir, env
	output, _ := cmd.Output()
	_ = json.Unmarshal(output, &settings) // a command that fails prints nothing here
	return settings
}
