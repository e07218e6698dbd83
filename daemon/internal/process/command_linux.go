package process

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prometheus/procfs"
)

// CommandLine returns the arguments of a process, starting with its name. It returns nil if the process is gone.
func CommandLine(pid int) []string {
	p, err := procfs.NewProc(pid)
	if err != nil {
		return nil
	}
	arguments, _ := p.CmdLine()
	return arguments
}

// Resolve returns the absolute path of the file that a path means to another process.
func Resolve(pid int, path string) string {
	switch {
	case path == "/proc/self/exe":
		binary, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		return cmp.Or(binary, path)
	case filepath.IsAbs(path):
		return path
	}
	dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)) // If the process is gone, the path stays relative.
	return filepath.Join(dir, path)
}
