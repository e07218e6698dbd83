package gocmd

import (
	"context"
	"os/exec"

	"github.com/rtsearch/rtsearch/internal/job"
)

// runWithChildren runs cmd, whose context is ctx. Cancelling that also kills the compilers and linkers which
// cmd has started, since their open files would keep the folder of the build from being removed.
func runWithChildren(ctx context.Context, cmd *exec.Cmd) error {
	j, err := job.Start(cmd, (*exec.Cmd).Start)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, j.Kill)
	err = cmd.Wait()
	stop()
	if ctx.Err() != nil {
		j.Close()
	} else {
		j.Release() // a server that the build has started, such as a compiler's cache, may run on
	}
	return err
}
