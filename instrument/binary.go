package instrument

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Binary is a probed executable.
type Binary struct {
	Path       string
	PackageDir string // where the source of its main package, or of its tests, was at the build
	Table      *site.Table

	// These fields are set for tests that have just been built, and say how go test would run them.
	WorkDir string   // the folder to run in, which is PackageDir
	Flags   []string // what comes before the user's arguments

	folders map[string]string // the real folder of each package, by the name that -trimpath gives it
	store   *store            // holds the executable, if Build has made it
}

// Open returns a binary that [Binary.Save] wrote.
func Open(path string) (*Binary, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	table, err := site.ReadBinary(path)
	if err != nil {
		return nil, err
	}
	if info, err := buildinfo.ReadFile(path); err == nil && buildSetting(info, "-buildmode") == pluginMode {
		return nil, fmt.Errorf("%s is a plugin; search the program that loads it", path)
	}
	b := &Binary{Path: path, Table: table}
	for _, p := range table.Packages() {
		if p.Path == "main" {
			b.PackageDir = p.Dir
		}
	}
	return b, nil
}

// Save copies the executable to path. Like go build, it refuses to replace a file that is
// neither empty nor a Go binary.
func (b *Binary) Save(path string) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0) {
		if _, err := buildinfo.ReadFile(path); err != nil {
			return fmt.Errorf("%s exists, and is not a Go binary", path)
		}
	}
	from, err := os.Open(b.Path)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The file at path may be running, and then cannot be written to. So a new file is renamed
	// over it. Package renameio cannot do that here, because its files are not executable.
	to, err := os.OpenFile(fmt.Sprintf("%s.%d", path, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err != nil {
		return err
	}
	defer os.Remove(to.Name())
	_, copyErr := io.Copy(to, from)
	closeErr := to.Close()
	if err := errors.Join(copyErr, closeErr); err != nil {
		return err
	}
	return os.Rename(to.Name(), path)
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
