//go:build !(linux && (amd64 || arm64)) || debugserver

// This file has what all backends but package ptrace share.

package process

import "sync"

// checkAttach returns an error, because no process of a command announces itself here.
func checkAttach(int) error { return ErrNotFollowed }

// A debugInfoCache is only a lock here, where the processes of a [Tree] share no debug information.
type debugInfoCache struct{ sync.Mutex }

func (*debugInfoCache) Close() {}

// share makes the process release the lock while it runs, if its backend lets other processes run meanwhile.
func (p *Process) share(cache *debugInfoCache) {
	if backend, ok := p.backend.(interface{ Share(sync.Locker) }); ok {
		backend.Share(cache)
	}
}

// isExec reports false, because Delve has no error for an exec. See [Process.DetectExec].
func isExec(error) bool { return false }
