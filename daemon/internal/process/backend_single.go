//go:build !(linux && (amd64 || arm64)) || debugserver

// This file has what the backends share that debug only a program's first process.

package process

import "sync"

// checkAttach returns an error, because no descendant announces itself here.
func checkAttach(int) error { return ErrNotFollowed }

// A debugInfoCache is only a lock here, where a [Tree] has a single process under the debugger.
type debugInfoCache struct{ sync.Mutex }

func (*debugInfoCache) Close()         {}
func (*Process) share(*debugInfoCache) {}

// isExec reports false, because Delve has no error for an exec. See [Process.DetectExec].
func isExec(error) bool { return false }
