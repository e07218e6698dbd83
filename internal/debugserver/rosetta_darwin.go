package debugserver

import (
	"os/exec"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// isTranslated reports whether Rosetta runs this process.
func isTranslated() bool {
	translated, err := unix.SysctlUint32("sysctl.proc_translated") // An Intel Mac has no such value.
	return err == nil && translated == 1
}

// nativePrefix returns what has to precede debugserver in a command. A terminal that runs under Rosetta makes its
// descendants prefer the Intel half of a universal binary, and that half of debugserver cannot debug an arm64 program.
func nativePrefix() []string {
	if runtime.GOARCH == "arm64" && prefersIntel() {
		return []string{"/usr/bin/arch", "-arm64"}
	}
	return nil
}

// prefersIntel asks a universal binary which of its halves runs.
var prefersIntel = sync.OnceValue(func() bool {
	machine, err := exec.Command("/usr/bin/uname", "-m").Output()
	return err == nil && string(machine) == "x86_64\n"
})
