//go:build ignore

// This file is added to the runtime on Linux, in a build for the sandbox.

package runtime

import rtsearch_sandbox "runtime.rtsearch/agent/sandbox"

// rtsearch_restrictSelf enforces the Landlock ruleset that the process has inherited, if it has inherited one.
// It ends the process if that fails.
//
// The caller passes the runtime's function for system calls and the number of prctl(2), because
// the package that declares them has different names in different releases of Go.
func rtsearch_restrictSelf(syscall6 func(number, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr), prctl uintptr) {
	const (
		setNoNewPrivs = 38  // PR_SET_NO_NEW_PRIVS
		restrictSelf  = 446 // the number of landlock_restrict_self(2)
	)
	digits := gogetenv(rtsearch_sandbox.EnterVariable)
	if digits == "" || digits == "-" {
		return
	}
	var ruleset uintptr
	for _, digit := range digits {
		ruleset = 10*ruleset + uintptr(digit-'0')
	}
	syscall6(prctl, setNoNewPrivs, 1, 0, 0, 0, 0)
	if _, _, errno := syscall6(restrictSelf, ruleset, 0, 0, 0, 0, 0); errno != 0 {
		print("rtsearch: Landlock has failed with errno ", errno, "\n")
		exit(2)
	}
	closefd(int32(ruleset))
}
