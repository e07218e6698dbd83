package toolexec

// No source file imports the agent, so the go command knows nothing of it. This file compiles the agent's
// packages instead, and adds them to the import configuration of each step that may need them.

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/renameio" //nolint:staticcheck // its successor does not build on Windows

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/internal/cache"
)

// importsWithAgent writes a copy of the step's import configuration that also has the packages which
// probes and hooks call, and returns the path of the copy. Those packages are the build's
// part of the agent and, for probes on statements, the runtime.
func (s step) importsWithAgent(imports *importConfig) (string, error) {
	var added []byte // lines of an import configuration
	for _, importPath := range s.Hooks.AgentPackages() {
		// Each package imports only packages that come before it in the list.
		archive, err := s.agentArchive(importPath, added)
		if err != nil {
			return "", err
		}
		added = fmt.Appendf(added, "packagefile %s=%s\n", importPath, archive)
	}
	if s.probesStatements() && imports.archives["runtime"] == "" {
		added = fmt.Appendf(added, "packagefile runtime=%s\n", s.RuntimeArchive)
	}
	config := s.flag("-importcfg") + ".rtsearch"
	err := os.WriteFile(config, fmt.Appendf(nil, "%s\n%s", imports.text, added), 0o666)
	return config, err
}

// agentArchive returns the path of a compiled package of the agent in the build's scratch folder. The first
// step that needs the archive creates it. imports is an import configuration with the package's imports.
func (s step) agentArchive(importPath string, imports []byte) (string, error) {
	archive := filepath.Join(s.Scratch, "agent-"+path.Base(importPath)+s.codegenFlag()+".a")
	if exists(archive) {
		return archive, nil
	}
	compiled, err := s.loadOrCompileAgent(importPath, imports)
	if err != nil {
		return "", err
	}
	// Concurrent steps may write the same bytes to the same path. On Windows, the later
	// rename fails if a tool has opened the earlier file, which then serves as well.
	err = renameio.WriteFile(archive, compiled)
	if err != nil && !exists(archive) {
		return "", err
	}
	return archive, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// loadOrCompileAgent is like compileAgent, but goes through the [Config.AgentCache]. Without that cache,
// even a build in which the go command has nothing to do but link would have to wait for the compiler.
func (s step) loadOrCompileAgent(importPath string, imports []byte) ([]byte, error) {
	entry, ok := s.agentCacheEntry(importPath)
	if !ok {
		return s.compileAgent(importPath, imports)
	}
	if compiled, err := os.ReadFile(entry); err == nil {
		cache.Touch(entry)
		return compiled, nil
	}
	compiled, err := s.compileAgent(importPath, imports)
	if err != nil {
		return nil, err
	}
	_ = renameio.WriteFile(entry, compiled) // a failure only makes the next build compile the package again
	return compiled, nil
}

// agentCacheEntry returns the path that a compiled package of the agent has in the [Config.AgentCache]. The
// file's name is a hash of everything that decides its contents. ok is false if the cache cannot be used.
func (s step) agentCacheEntry(importPath string) (entry string, ok bool) {
	if s.AgentCache == "" {
		return "", false
	}
	sourceKey, err := hook.AgentKey()
	if err != nil {
		return "", false
	}
	compiler, err := os.Stat(s.compiler())
	if err != nil {
		return "", false
	}
	// Variables such as GOARCH and GOEXPERIMENT affect the compiler. GOTMPDIR differs in every build.
	settings := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return !strings.HasPrefix(v, "GO") || strings.HasPrefix(v, "GOTMPDIR=")
	})
	identity := fmt.Appendln(nil, importPath, sourceKey, coverConfigFormat,
		s.compiler(), compiler.Size(), compiler.ModTime().UnixNano(), s.codegenFlag(), settings)
	return filepath.Join(s.AgentCache, fmt.Sprintf("agent-%.12x", sha256.Sum256(identity))), true
}

// compileAgent compiles one package of the agent, and returns the contents of its
// archive. imports is an import configuration with the package's imports.
//
// The result must have the same bytes in every build, because the linker checks it against the archive that
// the cached packages were compiled with. So none of the program's own flags apply but the codegenFlag:
// the agent is always optimised, and the race detector never sees its reads and writes.
func (s step) compileAgent(importPath string, imports []byte) ([]byte, error) {
	sources, err := agent.Sources(importPath)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(s.Scratch, "agent")
	if err != nil {
		return nil, err
	}
	config := filepath.Join(dir, "importcfg")
	if err := os.WriteFile(config, imports, 0o666); err != nil {
		return nil, err
	}
	archive := filepath.Join(dir, "package.a")
	args := []string{"-o", archive, "-p", importPath, "-importcfg", config, "-trimpath", dir + "=>" + importPath, "-pack"}
	if importPath == agent.ImportPath {
		flag, err := inlineCostSinkFlag(dir, agent.InlineCostSink)
		if err != nil {
			return nil, err
		}
		args = append(args, flag)
	}
	if flag := s.codegenFlag(); flag != "" {
		args = append(args, flag)
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		file := filepath.Join(dir, name)
		if err := os.WriteFile(file, sources[name], 0o666); err != nil {
			return nil, err
		}
		args = append(args, file)
	}
	var output bytes.Buffer
	compile := step{tool: s.compiler(), args: args}
	if err := compile.run(&output, &output); err != nil {
		return nil, s.Unfit(errors.New("the agent does not compile: " + firstMessage(&output, err)))
	}
	return os.ReadFile(archive)
}

// codegenFlag returns the compiler's flag for position-independent code if the step compiles or links such
// code, and otherwise "". The agent has to be compiled in the same way as the rest of the binary. The compiler
// is given the flag itself, but for the linker it follows from the -buildmode.
func (s step) codegenFlag() string {
	switch mode := s.flag("-buildmode"); {
	case s.hasFlag("-dynlink"), mode == "plugin":
		return "-dynlink"
	case s.hasFlag("-shared"), mode == "pie" && s.Hooks.GOOS != "windows":
		return "-shared"
	}
	return ""
}

// coverConfigFormat is the format of a file for the compiler's -coveragecfg flag. It declares one variable to
// be a variable that cmd/cover has added, and chooses a mode in which the compiler adds no code for coverage.
const coverConfigFormat = `{"PkgIdVar": %q, "CounterPrefix": "-", "CounterMode": "testmain",
	"CounterGranularity": "perblock", "MetaHash": "00000000000000000000000000000000"}`

// inlineCostSinkFlag returns a compiler flag with which the inliner charges nothing for a statement that stores
// in the named variable, because it takes the variable for cmd/cover's. It writes the flag's file in dir.
func inlineCostSinkFlag(dir, variable string) (string, error) {
	config := filepath.Join(dir, "rtsearch-cover.json")
	err := os.WriteFile(config, fmt.Appendf(nil, coverConfigFormat, variable), 0o666)
	return "-coveragecfg=" + config, err
}
