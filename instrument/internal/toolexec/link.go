package toolexec

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func (s step) link() error {
	imports, err := readImportConfig(s.flag("-importcfg"))
	if err != nil {
		return err
	}
	withAgent, err := s.addAgent(imports)
	if err != nil {
		return err
	}
	var packages, keys []string
	for _, path := range slices.Sorted(maps.Keys(imports.archives)) {
		encoded, err := StoredSites(imports.archives[path])
		if err != nil {
			return err
		} else if encoded == "" {
			continue
		}
		packages = append(packages, encoded)
		own, err := readMember(imports.archives[path], keysMember)
		if err != nil {
			return err
		}
		keys = append(keys, splitKeys(own)...)
	}
	// The table is too long for a command line.
	table := filepath.Join(filepath.Dir(withAgent), "rtsearch.args")
	tableSymbol, keysSymbol := agent.TableSymbol, agent.KeysSymbol
	if s.flag("-buildmode") == "plugin" { // in which the agent's variables are the host's
		tableSymbol, keysSymbol = "main."+agent.PluginTableVariable, "main."+agent.PluginKeysVariable
	}
	flags := fmt.Appendf(nil, "-X=%s=%s\n-X=%s=%s\n", tableSymbol, site.Join(packages), keysSymbol, joinKeys(keys))
	if err := os.WriteFile(table, flags, 0o666); err != nil {
		return err
	}
	if s.Debug { // to pack and unpack it takes a third of the time to the first match
		s.args = slices.Insert(s.args, len(s.args)-1, "-compressdwarf=false")
	}
	// These come after the user's flags, and so overrule them.
	if s.args = slices.Insert(s.args, len(s.args)-1, "-importcfg", withAgent, "@"+table, "-checklinkname=0"); s.Runtime == "" {
		s.args = slices.Insert(s.args, len(s.args)-1, "-s=false", "-w=false")
	}
	return s.run(os.Stdout, os.Stderr)
}
