package process

import (
	"fmt"
	"os"
)

// Executable returns a path to what a process runs. It works even if the file
// has been replaced, or is in a container.
func Executable(pid int) (string, error) {
	path := fmt.Sprintf("/proc/%d/exe", pid)
	_, err := os.Stat(path)
	return path, err
}
