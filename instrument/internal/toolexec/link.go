package toolexec

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// link runs a step of the linker. It adds the agent to the binary, and has
// the linker store the site table and the keys of all packages in two variables.
func (s step) link() error {
	imports, err := readImportConfig(s.flag("-importcfg"))
	if err != nil {
		return err
	}
	fullConfig, err := s.importsWithAgent(imports)
	if err != nil {
		return err
	}
	table, keys, err := gatherSites(imports, site.Package{Library: true, Tested: s.testedPackage(), Advice: s.Advice})
	if err != nil {
		return err
	}
	if s.Standalone != nil {
		table, err = addSupplement(table, *s.Standalone)
		if err != nil {
			return err
		}
	}
	// The table is too long for a command line, so its flag goes into a response file.
	responseFile := filepath.Join(filepath.Dir(fullConfig), "rtsearch.args")
	tableSymbol, keysSymbol := s.tableSymbols()
	flags := fmt.Appendf(nil, "-X=%s=%s\n-X=%s=%s\n", tableSymbol, table, keysSymbol, keys)
	if err := os.WriteFile(responseFile, flags, 0o666); err != nil {
		return err
	}
	s.args = s.linkerArgs(fullConfig, responseFile)
	err = s.run(os.Stdout, os.Stderr)
	if err != nil && s.Advice != "" { // the linker may lack a flag, or a function that the agent calls
		fmt.Fprintln(os.Stderr, s.Advice)
	}
	return err
}

// testedPackage returns the import path of the package whose tests the step links, or "" for any other link.
func (s step) testedPackage() string {
	if !slices.Contains(s.args, "testing.testBinary=1") { // the go command sets that variable for testing.Testing
		return ""
	}
	return strings.TrimSuffix(os.Getenv("TOOLEXEC_IMPORTPATH"), ".test")
}

// gatherSites joins what is stored in the archives of a binary's packages. It
// returns the binary's encoded site table, and the keys of all its packages.
// The table also gets the entry whole, which describes the binary as a whole, if that has anything to say.
func gatherSites(imports *importConfig, whole site.Package) (table, keys string, _ error) {
	var packages, allKeys []string
	if whole.Tested != "" || whole.Advice != "" {
		encoded, err := site.Encode(&whole)
		if err != nil {
			return "", "", err
		}
		packages = append(packages, encoded)
	}
	for _, path := range slices.Sorted(maps.Keys(imports.archives)) {
		archive := imports.archives[path]
		encoded, err := StoredSites(archive)
		if err != nil {
			return "", "", err
		}
		if encoded == "" {
			continue
		}
		packages = append(packages, encoded)
		packageKeys, err := readMember(archive, keysMember)
		if err != nil {
			return "", "", err
		}
		allKeys = append(allKeys, splitKeys(packageKeys)...)
	}
	return site.Join(packages), joinKeys(allKeys), nil
}

// addSupplement returns an encoded site table with its supplement in it.
func addSupplement(encoded string, toolchain site.Toolchain) (string, error) {
	table, err := site.Read([]byte(encoded))
	if err != nil {
		return "", err
	}
	toolchain.GOMODCACHE = os.Getenv("GOMODCACHE") // the go command sets it for each tool
	supplement, err := site.Encode(&site.Package{Library: true, Supplement: site.NewSupplement(table, toolchain)})
	return site.Append(encoded, supplement), err
}

// tableSymbols returns the names of the variables that hold the site table and the keys in the linked file.
// A plugin shares the agent's variables with its host, so it has two variables of its own; see pluginSource.
func (s step) tableSymbols() (table, keys string) {
	if s.flag("-buildmode") == "plugin" {
		return "main." + agent.PluginTableVariable, "main." + agent.PluginKeysVariable
	}
	return agent.TableSymbol, agent.KeysSymbol
}

// linkerArgs returns the step's arguments with the flags that a probed binary needs, given the paths of the
// import configuration that has the agent and of the response file that has the site table.
func (s step) linkerArgs(fullConfig, responseFile string) []string {
	var flags []string
	if s.Debug {
		// Compressing the debug information, and expanding it again, takes a third of the time to the first match.
		flags = append(flags, "-compressdwarf=false")
	}
	flags = append(flags, "-importcfg", fullConfig, "@"+responseFile)
	flags = append(flags, "-checklinkname=0") // the agent calls private functions of the runtime
	if !s.probesStatements() {
		// A search needs the symbol table and the debug information, even if the user's flags strip them.
		flags = append(flags, "-s=false", "-w=false")
	}
	// The last argument is the archive of the main package. Just before it, these flags overrule the user's.
	last := len(s.args) - 1
	return slices.Concat(s.args[:last], flags, s.args[last:])
}
