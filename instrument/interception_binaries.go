package instrument

// This file finds the binaries that an interception leaves behind, and those that it has never seen built.

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// Left returns the absolute paths of the probed binaries that the builds have written and that still exist,
// in order. It includes their copies in the user's tree, and what earlier interceptions have left there.
func (i *Interception) Left() []string {
	if i.folder == nil {
		return nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.readLog()
	probed, _ := i.survey()
	var left []string
	for _, binary := range probed {
		left = append(left, binary.Path)
	}
	slices.Sort(left)
	return left
}

// survey returns the binaries that interceptions have left, and the plain
// binaries in the tree that could have had probes. The caller holds i.mu.
func (i *Interception) survey() (probed, plain []intercept.Binary) {
	binaries := intercept.Binaries(i.trees)
	for _, path := range i.outputs {
		if binary, ok := intercept.ReadBinary(path); ok {
			binaries = append(binaries, binary)
		}
	}
	seen := make(map[string]bool) // a symbolic link can give one file two paths
	for _, binary := range binaries {
		resolved := paths.Resolve(binary.Path)
		switch {
		case seen[resolved]:
		case intercept.IsStamped(binary.Info):
			probed = append(probed, binary)
		case i.isPlainProgram(binary):
			plain = append(plain, binary)
		}
		seen[resolved] = true
	}
	return probed, plain
}

// isPlainProgram reports whether a binary has no probes, runs on this machine, and is the user's own. The caller holds i.mu.
func (i *Interception) isPlainProgram(binary intercept.Binary) bool {
	info := binary.Info
	return i.isOwnProgram(binary) &&
		buildSetting(info, "GOOS") == runtime.GOOS && buildSetting(info, "GOARCH") == runtime.GOARCH &&
		slices.Contains([]string{"exe", "pie"}, buildSetting(info, "-buildmode")) &&
		!strings.Contains(buildSetting(info, "-gcflags"), strings.TrimSuffix(toolexec.Mark, "="))
}

// isOwnProgram reports whether a binary has been built from the user's source. The caller holds i.mu.
func (i *Interception) isOwnProgram(binary intercept.Binary) bool {
	if info := binary.Info; info.Path != filesPackage {
		return info.Main.Sum == "" && slices.Contains(i.modules(), info.Main.Path)
	}
	// A build of Go files names no main module, and many of the tools on a machine have been built that way.
	return i.isNew(binary) || slices.ContainsFunc(i.trees, func(tree string) bool { return paths.Within(binary.Path, tree) })
}

// explainRunning names the plain programs of the user's among some running executables. The caller holds i.mu.
func (i *Interception) explainRunning(executables []string) {
	var plain []intercept.Binary
	for _, path := range executables {
		if binary, ok := intercept.ReadBinary(path); ok && !intercept.IsStamped(binary.Info) && i.isPlainProgram(binary) {
			plain = append(plain, binary)
		}
	}
	i.explainPlain(plain)
}

// isNew reports whether a binary has been written during the interception.
func (i *Interception) isNew(binary intercept.Binary) bool {
	return binary.File.ModTime().After(i.start)
}

// explainPlain tells why the plain binaries of the user's have no probes. The caller holds i.mu.
func (i *Interception) explainPlain(plain []intercept.Binary) {
	var old []string
	for _, binary := range plain {
		name := binary.Path
		if relative, err := filepath.Rel(i.folder.Dir, name); err == nil && filepath.IsLocal(relative) {
			name = relative
		}
		switch isNew := i.isNew(binary); {
		case i.told[binary.Path]:
		case isNew && !i.leftPlain:
			const format = "%s has no probes: it is a copy, or its go command had neither the PATH nor the settings that rtsearch gave"
			i.tell(Notice{Text: fmt.Sprintf(format, name), Warning: true})
			i.told[binary.Path] = true
		case !isNew:
			old = append(old, name)
			i.told[binary.Path] = true
		}
	}
	if len(old) == 0 {
		return
	}
	const maxNames = 3
	names := strings.Join(old[:min(len(old), maxNames)], ", ")
	if len(old) > maxNames {
		names += fmt.Sprintf(" and %d more", len(old)-maxNames)
	}
	const format = "not rebuilt, and so without probes: %s; make skips a binary that is up to date, so delete it or use make -B"
	i.tell(Notice{Text: fmt.Sprintf(format, names), Warning: !i.built})
}

// backdate makes binaries older than their source. The go command knows a probed
// binary from a plain one, but make goes by the time, and would not run the go command.
func backdate(binaries []intercept.Binary) {
	longAgo := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, binary := range binaries {
		if binary.File.ModTime().After(longAgo) {
			_ = os.Chtimes(binary.Path, time.Time{}, longAgo) // the binary is listed in any case
		}
	}
}
