package instrument

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// A Binary is a probed executable.
type Binary struct {
	Path       string
	PackageDir string // where the source of its main package, or of its tests, was at the build
	Table      *site.Table

	// These fields are set for tests that have just been built, and say how go test would run them.
	WorkDir string   // the folder to run in, which is PackageDir
	Flags   []string // what comes before the user's arguments

	folders   map[string]string // the real folder of each package, by the name that -trimpath gives it
	store     *store            // holds the executable, if Build has made it
	toolchain toolchain         // the one that has built the executable
}

// Open returns a binary that [Binary.Save] wrote. As there, the path may lack its ".exe" on Windows.
func Open(path string) (*Binary, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "windows" && filepath.Ext(path) == "" && isFile(path+".exe") {
		path += ".exe"
	}
	table, err := site.ReadBinary(path)
	if err != nil {
		return nil, err
	}
	b := &Binary{Path: path, Table: table}
	if info, err := buildinfo.ReadFile(path); err == nil {
		if buildSetting(info, "-buildmode") == pluginMode {
			return nil, fmt.Errorf("%s is a plugin; search the program that loads it", path)
		}
		b.toolchain = newToolchain(gocmd.Settings{GOVERSION: info.GoVersion})
	}
	for _, p := range table.Packages() {
		if p.Path == "main" {
			b.PackageDir = p.Dir
		}
	}
	return b, nil
}

// Save copies the executable to path. Like go build, it refuses to replace a file that is neither empty nor a
// Go binary. On Windows, a path with no extension gets ".exe", without which the executable could not be started.
func (b *Binary) Save(path string) error {
	if runtime.GOOS == "windows" && filepath.Ext(b.Path) == ".exe" && filepath.Ext(path) == "" && !paths.IsDir(path) {
		path += ".exe"
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0) && !isGoBinary(path) {
		return fmt.Errorf("%s exists, and is not a Go binary", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return copyExecutable(b.Path, path)
}

// Close removes the executable that [Build] made.
func (b *Binary) Close() {
	if b.store != nil {
		b.store.close()
	}
}

// Source returns the path of a source file, given its name in the debug information. It undoes -trimpath.
func (b *Binary) Source(name string) string {
	if folder, ok := b.folders[path.Dir(name)]; ok {
		return filepath.Join(folder, path.Base(name))
	}
	return b.Table.Source(name)
}

// trimmedFolders maps the name that -trimpath gives the folder of each package to the real folder.
func trimmedFolders(packages []*gocmd.Package) map[string]string {
	folders := make(map[string]string)
	for _, p := range packages {
		name := p.Path()
		if m := p.Module; m != nil && m.Version != "" {
			name = m.Path + "@" + m.Version + strings.TrimPrefix(name, m.Path)
		}
		folders[name] = p.Dir
	}
	return folders
}

// buildSetting returns the value of a flag that the go command has recorded in a binary, or "".
func buildSetting(info *buildinfo.BuildInfo, key string) string {
	for _, setting := range info.Settings {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}
