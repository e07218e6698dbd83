package child_test

import (
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// newSession returns the attributes with which a child leaves the process group and the console of its parent.
func newSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

func TestExceptionIsShownInHexadecimal(t *testing.T) {
	exit := child.Exit{Code: int(windows.STATUS_ACCESS_VIOLATION)}
	if got, want := exit.String(), "exit code 0xc0000005"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
