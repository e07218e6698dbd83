// Package intercept leads the go commands below some other command, such as make, to rtsearch.
//
// There are two ways in, and both are links to the running executable in a temporary [Folder]:
//
//   - The wrapper is named go, and comes first on the PATH. It adds flags to the command line.
//   - The fallback is the -toolexec of a go command that has been called in any other way.
//
// This file makes and finds that folder, and environ.go puts it into an environment. The processes of a build
// must not write to the streams of the go command, so they report to a log in the folder (log.go). stamp.go
// marks the binaries that they link, and binary.go finds such binaries. tree.go searches the user's files,
// retire.go provides for the processes that outlive it all, and process_linux.go has what only Linux tells of other processes.
package intercept

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// The names that the executable has in its two roles.
const (
	WrapperName  = "go"
	FallbackName = "rtsearch-toolexec"
)

// configName is the name of the file in a [Folder] that holds its [Config], in JSON.
const configName = "rtsearch-builds.json"

// A Config holds what all builds of one interception share.
type Config struct {
	Dir      string // the absolute folder that the patterns of Scope are relative to
	Scope    []string
	Optimize bool

	// [Create] sets the rest.
	GoCommand string // the path of the go command on the user's PATH, if there is one
	UserGOENV string // the value that the user has given to GOENV, if any
	SetsGOENV bool   // GOENV may be pointed at the folder's copy of the user's settings
}

// A Folder holds the files of one interception.
type Folder struct {
	Path string // absolute
	Config
}

// Create fills the empty folder at path. env is the user's environment, with no interception in it.
func Create(path string, config Config, env []string) (*Folder, error) {
	f := &Folder{Path: path, Config: config}
	f.GoCommand, _ = environ.LookPath(env, "go")
	f.UserGOENV = environ.Get(env, "GOENV")
	// A project may have a variable of that name for a purpose of its own, as in "GOENV ?= CGO_ENABLED=0".
	f.SetsGOENV = !mentions(paths.Roots(f.Dir), "GOENV")
	encoded, _ := json.Marshal(f.Config) // plain data cannot fail
	if err := os.WriteFile(filepath.Join(path, configName), encoded, 0o600); err != nil {
		return nil, err
	}
	if err := linkSelf(f.fallback()); err != nil {
		return nil, err
	}
	if err := f.CopySettings(); err != nil {
		return nil, err
	}
	if f.GoCommand == "" {
		return f, nil // a script that looks for the go command must not find a wrapper with nothing behind it
	}
	if err := os.MkdirAll(f.wrapperDir(), 0o700); err != nil {
		return nil, err
	}
	if err := linkSelf(filepath.Join(f.wrapperDir(), executable(WrapperName))); err != nil {
		return nil, err
	}
	f.mirrorToolchain()
	return f, nil
}

// Open returns the folder at path, which [Create] has filled.
func Open(path string) (*Folder, error) {
	encoded, err := os.ReadFile(filepath.Join(path, configName))
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: path}
	return f, json.Unmarshal(encoded, &f.Config)
}

// Role returns the name under which a command has been run, for comparison with [WrapperName] and [FallbackName].
func Role(command string) string { return strings.TrimSuffix(filepath.Base(command), ".exe") }

// Find returns the folder of the wrapper or the fallback that has been run as command.
func Find(command string) (*Folder, error) {
	if Role(command) == FallbackName {
		return Open(filepath.Dir(command))
	}
	dirs := append([]string{filepath.Dir(startedAs()), filepath.Dir(command)}, filepath.SplitList(os.Getenv("PATH"))...)
	for _, dir := range dirs {
		if f := folderOfWrapper(dir); f != nil {
			return f, nil
		}
	}
	return nil, fmt.Errorf("%s belongs to an rtsearch exec that has ended", command)
}

// folderOfWrapper returns the folder whose wrapper is in dir, or nil if dir holds no wrapper.
func folderOfWrapper(dir string) *Folder {
	f, err := Open(filepath.Dir(filepath.Dir(dir)))
	if err != nil || f.wrapperDir() != filepath.Clean(dir) {
		return nil
	}
	return f
}

func (f *Folder) wrapperDir() string { return filepath.Join(f.Path, "go", "bin") }
func (f *Folder) fallback() string   { return filepath.Join(f.Path, executable(FallbackName)) }

// executable returns the name of the file of a command.
func executable(command string) string {
	if runtime.GOOS == "windows" {
		return command + ".exe"
	}
	return command
}

// linkSelf makes the running executable available at path. A hard link is best,
// because it keeps its name when a script resolves symbolic links.
func linkSelf(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Link(self, path); err == nil {
		return nil
	}
	if err := os.Symlink(self, path); err == nil {
		return nil
	}
	contents, err := os.ReadFile(self) // Windows reserves symbolic links for administrators
	if err != nil {
		return err
	}
	return os.WriteFile(path, contents, 0o700)
}

// mirrorToolchain surrounds the wrapper with links to what surrounds the go command,
// for the scripts that derive GOROOT or the path of gofmt from "which go".
func (f *Folder) mirrorToolchain() {
	root := filepath.Dir(filepath.Dir(paths.Resolve(f.GoCommand)))
	if !paths.IsDir(filepath.Join(root, "pkg", "tool")) {
		return // the command is the shim of a version manager
	}
	for _, dir := range []string{".", "bin"} {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, entry := range entries {
			// The links named bin and go fail, as they should, because those files exist.
			_ = os.Symlink(filepath.Join(root, dir, entry.Name()), filepath.Join(f.Path, "go", dir, entry.Name()))
		}
	}
}

// A Watcher finds the programs that run below an interception.
type Watcher struct {
	Folder  *Folder
	running map[int]string // the executable of each process of the machine, by the id of the process
}
