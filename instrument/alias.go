package instrument

// This file chooses the name under which the go command runs this executable as its -toolexec.

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
)

// toolCommand returns the command line that leads to [Intercept], for a build of the given packages.
func (b *builder) toolCommand(packages []*gocmd.Package) (string, error) {
	self, err := os.Executable()
	if err == nil && slices.ContainsFunc(packages, b.needsResponseFile) {
		self, err = makeAlias(self, b.tool.Scratch)
	}
	if err != nil {
		return "", err
	}
	quoted, err := gocmd.Quote(self)
	return quoted + " " + toolArgument, err
}

// needsResponseFile reports whether the arguments of a tool for a package may be too long for a command line.
func (b *builder) needsResponseFile(p *gocmd.Package) bool {
	// cgo and cmd/cover hand the compiler copies with longer names, in a folder of the go command's.
	dir := max(len(p.Dir), len(b.tool.Scratch)+len("/go-build0123456789/b0123")) + len("/.cover")
	length := gocmd.Length(b.settings.GOFLAGS, b.LDFlags)
	for _, files := range [][]string{p.GoFiles, p.CgoFiles, p.SFiles} {
		length += gocmd.Length(files...) + len(files)*dir
	}
	const otherFlags = 4 << 10
	return length+otherFlags > gocmd.MaxCommandLine()
}

// makeAlias makes an executable available in dir under the name [toolexec.Alias], and returns that path.
func makeAlias(executable, dir string) (string, error) {
	alias := filepath.Join(dir, toolexec.Alias)
	create := os.Symlink
	if runtime.GOOS == "windows" {
		// A symbolic link needs a privilege there, and a hard link to a running executable cannot be removed.
		alias += ".exe"
		create = copyExecutable
	}
	// The builds below rtsearch exec share the folder, so another one may make the alias before this one, or meanwhile.
	if isFile(alias) {
		return alias, nil
	}
	if err := create(executable, alias); err != nil && !isFile(alias) {
		return "", err
	}
	return alias, nil
}
