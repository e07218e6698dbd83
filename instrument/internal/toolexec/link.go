package toolexec

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func (s step) link() error {
	imports, err := readImportConfig(s.flag("-importcfg"))
	if err != nil {
		return err
	}
	withAgent, err := s.addAgent(imports, s.flag("-buildmode") == "pie" && runtime.GOOS != "windows")
	if err != nil {
		return err
	}
	var packages []string
	for _, path := range slices.Sorted(maps.Keys(imports.archives)) {
		encoded, err := StoredSites(imports.archives[path])
		if err != nil {
			return err
		}
		if encoded != "" {
			packages = append(packages, encoded)
		}
	}
	// The table is too long for a command line.
	table := filepath.Join(filepath.Dir(withAgent), "rtsearch.args")
	if err := os.WriteFile(table, []byte("-X="+agent.TableSymbol+"="+site.Join(packages)+"\n"), 0o666); err != nil {
		return err
	}
	// These come after the user's flags, and so overrule them.
	s.args = slices.Insert(s.args, len(s.args)-1, "-importcfg", withAgent, "@"+table, "-s=false", "-w=false", "-checklinkname=0")
	return s.run(os.Stdout, os.Stderr)
}
