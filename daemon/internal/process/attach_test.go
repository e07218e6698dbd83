package process

import (
	"errors"
	"strings"
	"testing"
)

func TestAttachErrorNamesTheWayOut(t *testing.T) {
	// These are Delve's words, with Yama and without.
	yama := errors.New(`Could not attach to pid 7: this could be caused by a kernel security setting, try writing "0" to /proc/sys/kernel/yama/ptrace_scope`)
	refused := errors.New("could not attach to pid 7: operation not permitted")
	for _, test := range []struct {
		err                 error
		scope, tracer, want string
	}{
		{yama, "1", "0", "ptrace_scope is 1; run 'sudo sysctl kernel.yama.ptrace_scope=0', or start the program with 'rtsearch run --exec"},
		{yama, "1", "9", "process 9 is debugging it already"},
		{yama, "3", "0", "ptrace is forbidden"},
		{refused, "", "0", "ptrace is forbidden"},
		{errors.New("no such process"), "1", "", "no such process"},
	} {
		if got := attachError(7, test.err, test.scope, test.tracer); !strings.Contains(got.Error(), test.want) {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
