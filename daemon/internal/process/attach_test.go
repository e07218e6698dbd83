package process

import (
	"strings"
	"syscall"
	"testing"
)

func TestAttachErrorSaysWhatToDo(t *testing.T) {
	for _, test := range []struct {
		err           error
		scope, tracer int
		want          string
	}{
		{syscall.EPERM, 1, 0, "ptrace_scope is 1; run 'sudo sysctl kernel.yama.ptrace_scope=0', " +
			"or start the program with 'rtsearch run --exec"},
		{syscall.EPERM, 1, 9, "process 9 is debugging it already"},
		{syscall.EPERM, 3, 0, "ptrace is forbidden"},
		{syscall.EPERM, 0, 0, "ptrace is forbidden"},
		{syscall.ESRCH, 1, 0, "no such process"},
	} {
		if got := attachError(7, test.err, test.scope, test.tracer); !strings.Contains(got.Error(), test.want) {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
