//go:build !(linux && (amd64 || arm64)) || debugserver

// This file has what the backends share that debug only a program's first process.

package process

import (
	"errors"
	"runtime"
	"sync"
)

// checkAttach returns an error, because no descendant announces itself here.
func checkAttach(int) error {
	return errors.New("the processes of a command cannot be paused on " + runtime.GOOS + "/" + runtime.GOARCH +
		"; 'rtsearch run' starts one program that can")
}

// A debugInfoCache is only a lock here, where a [Tree] has a single process under the debugger.
type debugInfoCache struct{ sync.Mutex }

func (*debugInfoCache) Close()         {}
func (*Process) share(*debugInfoCache) {}

// isExec reports false, because Delve has no error for an exec. See [Process.DetectExec].
func isExec(error) bool { return false }

// startJournal does nothing, because Delve does not announce its changes to a program.
func (*Process) startJournal() error { return nil }

// keepsJournal says whether an attached program can undo the changes of a debugger that has died.
const keepsJournal = false
