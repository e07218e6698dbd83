package host

import (
	"context"
	"os"

	"github.com/rtsearch/rtsearch/internal/job"
)

// supervise runs the daemon in this process, and in a job. The job is closed
// only when this process ends, and the system then kills all that is left.
func supervise(ctx context.Context) error {
	_, _ = job.Of(os.Getpid()) // If this fails, the children of a program that has ended by itself run on.
	return serve(ctx)
}
