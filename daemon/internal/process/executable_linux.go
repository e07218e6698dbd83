package process

import (
	"fmt"
	"os"
)

// Executable returns a path that opens the binary that a process runs. The path works even if the
// file has been replaced since, or is in a container. The binary's own name would not.
func Executable(pid int) (string, error) {
	path := fmt.Sprintf("/proc/%d/exe", pid)
	_, err := os.Stat(path)
	return path, err
}
