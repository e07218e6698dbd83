package instrument

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// Go loads a plugin only if it was built from the same packages as its host, compiled in the same
// way. A plain plugin therefore never fits a probed host, whose very runtime differs. So when rtsearch
// builds a host to run it, it also builds a probed substitute for each plugin in the module, and a
// hook in plugin.Open loads the substitute in the place of the file that it stands for.

// A pluginHost is what the build of a substitute has to know of the program that will load it.
type pluginHost struct {
	packages map[string]bool // for the import path of each package of the host, whether it is in scope
	portable bool            // see [builder.isPortable]
}

// isPortable reports whether the libraries in scope are optimised even for a debugger. That lets
// a plugin from one kind of build load into a host from another. It is not worth the cost for a program
// that merely has a dependency which can load plugins.
func (b *builder) isPortable(packages []*gocmd.Package, inScope scope) bool {
	if b.host != nil {
		return b.host.portable
	}
	return b.mode == pluginMode || slices.ContainsFunc(packages, func(p *gocmd.Package) bool {
		return inScope[p.Path()] && slices.Contains(p.Imports, "plugin")
	})
}

// buildSubstitutes puts the probed substitutes beside an executable, if the executable can load plugins.
func (b *builder) buildSubstitutes(ctx context.Context, binary *Binary, packages []*gocmd.Package, inScope scope) error {
	h := &pluginHost{packages: make(map[string]bool), portable: b.isPortable(packages, inScope)}
	for _, p := range packages {
		h.packages[p.Path()] = inScope[p.Path()]
	}
	if _, loadsPlugins := h.packages["plugin"]; !loadsPlugins {
		return nil
	}
	for _, path := range b.findSharedObjects() {
		warnings, err := b.buildSubstitute(ctx, path, filepath.Dir(binary.Path), h)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil { // only a warning, since the program may never load this plugin
			const format = "the program cannot load the plugin %s, which could not be built with probes: %v"
			warnings = []string{fmt.Sprintf(format, path, err)}
		}
		binary.Table.Warn(warnings...)
	}
	return nil
}

// findSharedObjects lists the .so files in the module or workspace, and in or directly below the current folder.
func (b *builder) findSharedObjects() []string {
	var paths []string
	collect := func(root string, maxDepth int) {
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			depth := strings.Count(strings.TrimPrefix(path, root), string(filepath.Separator))
			switch {
			case err != nil, filepath.Clean(path) == root:
			case entry.IsDir() && (depth > maxDepth || entry.Name() == ".git" || entry.Name() == "node_modules"):
				return fs.SkipDir
			case !entry.IsDir() && filepath.Ext(path) == ".so":
				paths = append(paths, path)
			}
			return nil
		})
	}
	collect(b.Dir, 1)
	for _, root := range b.settings.Roots() {
		collect(root, 16)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// buildSubstitute builds the substitute for the file at path, and puts it in dir.
// It does nothing unless the file is a plugin whose source is at hand.
func (b *builder) buildSubstitute(ctx context.Context, path, dir string, h *pluginHost) (warnings []string, _ error) {
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return nil, nil
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil || buildSetting(info, "-buildmode") != pluginMode {
		return nil, nil
	}
	options := b.Options
	options.Test = false
	options.BuildMode = pluginMode
	options.Tags = cmp.Or(buildSetting(info, "-tags"), b.Tags)
	options.LDFlags = buildSetting(info, "-ldflags")
	var pattern string
	options.Dir, pattern = b.pluginSource(ctx, path, info)
	if pattern == "" {
		return nil, nil
	}
	head, err := readHead(path)
	if err != nil {
		return nil, err
	}
	substitute, err := build(ctx, []string{pattern}, options, h)
	if err != nil {
		return nil, err
	}
	defer substitute.Close()
	name := filepath.Join(dir, agent.SubstituteName(head))
	if err := os.Link(substitute.Path, name); err != nil { // the file system may have no hard links
		if err := substitute.Save(name); err != nil {
			return nil, err
		}
	}
	warnings = substitute.Table.Warnings()
	for _, p := range substitute.Table.Packages() {
		for _, f := range p.Files {
			if source, err := os.Stat(f.Path); err == nil && source.ModTime().After(file.ModTime()) {
				const format = "the plugin %s is older than %s; the program loads a build of the current source in its place"
				return append(warnings, fmt.Sprintf(format, path, f.Path)), nil
			}
		}
	}
	return warnings, nil
}

// pluginSource returns a folder and a pattern that name the main package
// of a plugin. The pattern is empty if the source cannot be found.
func (b *builder) pluginSource(ctx context.Context, path string, info *buildinfo.BuildInfo) (dir, pattern string) {
	if info.Path == filesPackage {
		switch files := pluginMainFiles(path); len(files) {
		case 0:
			return "", ""
		case 1:
			return filepath.Dir(files[0]), files[0]
		default:
			return filepath.Dir(files[0]), "."
		}
	}
	for _, dir := range []string{b.runner.Dir, filepath.Dir(path)} { // the plugin may be a module of its own
		runner := b.runner
		runner.Dir = dir
		runner.Flags = append(slices.Clip(runner.Flags), "-tags="+buildSetting(info, "-tags"))
		found, err := runner.List(ctx, "-e", "-find", "--", info.Path)
		if err == nil && len(found) == 1 && found[0].ImportPath == info.Path && found[0].Name == "main" {
			return dir, info.Path
		}
	}
	return "", ""
}

// readHead returns the first bytes of a plugin, from which the agent derives the name of the substitute.
func readHead(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, agent.PluginHeadLen))
	return string(head), err
}
