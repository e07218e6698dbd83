package toolexec

// The go command knows nothing of the agent. So this file compiles the agent's
// packages itself, and adds them to the imports of each step that may need them.

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/internal/cache"
)

// addAgent writes a copy of imports that includes the build's packages of the agent, and returns its path.
func (s step) addAgent(imports *importConfig) (string, error) {
	var added []byte // the lines of an import configuration
	for _, importPath := range s.Hooks.AgentPackages() {
		archive := filepath.Join(s.Scratch, "agent-"+path.Base(importPath)+s.codegen()+".a")
		if _, err := os.Stat(archive); err != nil {
			obtain := func(temporary string) error { return s.obtainAgent(importPath, temporary, added) }
			if err := writeAtomic(archive, obtain); err != nil {
				return "", err
			}
		}
		added = fmt.Appendf(added, "packagefile %s=%s\n", importPath, archive)
	}
	if s.Runtime != "" && imports.archives["runtime"] == "" {
		added = fmt.Appendf(added, "packagefile runtime=%s\n", s.Runtime)
	}
	config := s.flag("-importcfg") + ".rtsearch"
	return config, os.WriteFile(config, fmt.Appendf(nil, "%s\n%s", imports.text, added), 0o666)
}

// obtainAgent is like compileAgent, but takes the archive of an earlier
// build if there is one. Each link would otherwise wait for the compiler.
func (s step) obtainAgent(importPath, archive string, imports []byte) error {
	key, keyErr := hook.Key()
	compiler, statErr := os.Stat(s.compiler())
	if keyErr != nil || statErr != nil || s.Agents == "" {
		return s.compileAgent(importPath, archive, imports)
	}
	settings := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return !strings.HasPrefix(v, "GO") || strings.HasPrefix(v, "GOTMPDIR=")
	})
	identity := fmt.Appendln(nil, importPath, key, coverConfig,
		s.compiler(), compiler.Size(), compiler.ModTime().UnixNano(), s.codegen(), settings)
	kept := filepath.Join(s.Agents, fmt.Sprintf("agent-%.12x", sha256.Sum256(identity)))
	if err := copyFile(archive, kept); err == nil {
		cache.Touch(kept)
		return nil
	}
	if err := s.compileAgent(importPath, archive, imports); err != nil {
		return err
	}
	_ = writeAtomic(kept, func(temporary string) error { return copyFile(temporary, archive) }) // it is only a shortcut
	return nil
}

// codegen returns the compiler's flag for the kind of code that the step compiles or links, or "".
func (s step) codegen() string {
	switch mode := s.flag("-buildmode"); {
	case s.has("-dynlink"), mode == "plugin":
		return "-dynlink"
	case s.has("-shared"), mode == "pie" && s.Hooks.GOOS != "windows":
		return "-shared"
	}
	return ""
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// compiler returns the path of the compiler of the step's toolchain.
func (s step) compiler() string {
	return filepath.Join(filepath.Dir(s.tool), "compile"+filepath.Ext(s.tool))
}

// coverConfig is the format of a file for the compiler's -coveragecfg flag.
// It names one variable as cmd/cover's, in a mode that adds no code.
const coverConfig = `{"PkgIdVar": %q, "CounterPrefix": "-", "CounterMode": "testmain",
	"CounterGranularity": "perblock", "MetaHash": "00000000000000000000000000000000"}`

// coverFlag returns a flag that has the compiler take a variable for one of cmd/cover's,
// so that the inliner charges nothing for a store in that variable. It writes a file in dir.
func coverFlag(dir, variable string) (string, error) {
	config := filepath.Join(dir, "rtsearch-cover.json")
	return "-coveragecfg=" + config, os.WriteFile(config, fmt.Appendf(nil, coverConfig, variable), 0o666)
}

// compileAgent compiles one package of the agent into archive. imports
// is an import configuration that has the packages which that package imports.
//
// The result must have the same bytes in every build, because the linker checks it against the archive
// that the cached packages were compiled with. So the agent is optimised whatever
// the program's flags are. It is also hidden from the race detector.
func (s step) compileAgent(importPath, archive string, imports []byte) error {
	sources, err := agent.Sources(importPath)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.Scratch, "agent")
	if err != nil {
		return err
	}
	config := filepath.Join(dir, "importcfg")
	if err := os.WriteFile(config, imports, 0o666); err != nil {
		return err
	}
	compile := step{
		tool: s.compiler(),
		args: []string{"-o", archive, "-p", importPath, "-importcfg", config, "-trimpath", dir + "=>" + importPath, "-pack"},
	}
	if importPath == agent.ImportPath {
		cover, err := coverFlag(dir, agent.InlineCostSink)
		if err != nil {
			return err
		}
		compile.args = append(compile.args, cover)
	}
	if codegen := s.codegen(); codegen != "" {
		compile.args = append(compile.args, codegen)
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		compile.args = append(compile.args, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), sources[name], 0o666); err != nil {
			return err
		}
	}
	var output bytes.Buffer
	if err := compile.run(&output, &output); err != nil {
		return fmt.Errorf("cannot compile the agent with this toolchain: %w: %s", err, &output)
	}
	return nil
}
