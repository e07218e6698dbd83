package instrument

import "github.com/rtsearch/rtsearch/instrument/internal/gocmd"

// NamedPackages returns the packages that the arguments of a go command ask it to build, run or test.
// It also returns the folder that their paths start at, which is empty unless there is a flag -C.
func NamedPackages(args []string) (packages []string, dir string) {
	line := gocmd.ParseCommandLine(args)
	return line.Packages, line.Dir
}
