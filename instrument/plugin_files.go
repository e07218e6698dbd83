package instrument

import (
	"debug/dwarf"
	"debug/elf"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// pluginMainFiles returns the source files of a plugin that was built from a list of files, and so has
// no import path. It finds them in the debug information, and returns nil if the plugin has none.
func pluginMainFiles(path string) (files []string) {
	f, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, err := f.DWARF()
	if err != nil {
		return nil
	}
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || err != nil {
			slices.Sort(files)
			return slices.Compact(files)
		}
		// The go command gives this name to the main package of such a plugin.
		if name, _ := unit.Val(dwarf.AttrName).(string); !strings.HasPrefix(name, "plugin/unnamed-") {
			continue
		}
		lines, err := data.LineReader(unit)
		if lines == nil || err != nil {
			continue
		}
		for _, file := range lines.Files() { // these include the files of functions inlined from other packages
			if file != nil && isMainFile(file.Name) {
				files = append(files, file.Name)
			}
		}
	}
}

// isMainFile reports whether path is a Go file on this machine that belongs to a package main.
func isMainFile(path string) bool {
	if !filepath.IsAbs(path) || filepath.Ext(path) != ".go" {
		return false
	}
	tree, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
	return err == nil && tree.Name.Name == "main"
}
