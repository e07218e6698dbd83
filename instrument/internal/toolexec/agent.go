package toolexec

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/internal/cache"
)

// addAgent writes a copy of imports that includes the agent, and returns its path.
// The agent is compiled with codegen, which is "-shared", "-dynlink" or empty.
func (s step) addAgent(imports *importConfig, codegen string) (string, error) {
	archive := filepath.Join(s.Scratch, fmt.Sprintf("agent%s.a", codegen))
	if _, err := os.Stat(archive); err != nil {
		if err := writeAtomic(archive, func(path string) error { return s.obtainAgent(path, codegen) }); err != nil {
			return "", err
		}
	}
	path, text := s.flag("-importcfg")+".rtsearch", fmt.Appendf(nil, "%s\npackagefile %s=%s\n", imports.text, agent.ImportPath, archive)
	if s.Runtime != "" && imports.archives["runtime"] == "" {
		text = fmt.Appendf(text, "packagefile runtime=%s\n", s.Runtime)
	}
	return path, os.WriteFile(path, text, 0o666)
}

// obtainAgent takes the agent of an earlier build, if there is one. Each link would otherwise wait for the compiler.
func (s step) obtainAgent(archive string, codegen string) error {
	key, err := hook.Key()
	compiler, missing := os.Stat(s.compiler())
	if err != nil || missing != nil || s.Agents == "" {
		return s.compileAgent(archive, codegen)
	}
	settings := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "GO") || strings.HasPrefix(v, "GOTMPDIR=") })
	identity := fmt.Append(nil, key, agent.CoverConfig, s.compiler(), compiler.Size(), compiler.ModTime().UnixNano(), codegen, settings)
	kept := filepath.Join(s.Agents, fmt.Sprintf("agent-%.12x", sha256.Sum256(identity)))
	if copyFile(archive, kept) == nil {
		cache.Touch(kept)
		return nil
	}
	if err := s.compileAgent(archive, codegen); err != nil {
		return err
	}
	_ = writeAtomic(kept, func(path string) error { return copyFile(path, archive) }) // it is only a shortcut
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

func (s step) compiler() string {
	return filepath.Join(filepath.Dir(s.tool), "compile"+filepath.Ext(s.tool))
}

// coverFlag returns a flag that has the compiler take a variable for one of cmd/cover's.
func coverFlag(dir, variable string) (string, error) {
	path := filepath.Join(dir, "rtsearch-cover.json")
	return "-coveragecfg=" + path, os.WriteFile(path, []byte(strings.Replace(agent.CoverConfig, "free", variable, 1)), 0o666)
}

// compileAgent must give the same bytes in every build, because the linker
// checks them against those that the cached packages were compiled with. The
// agent is optimised whatever the program is, and hidden from the race detector.
func (s step) compileAgent(archive string, codegen string) error {
	sources, err := agent.Sources()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.Scratch, "agent")
	if err != nil {
		return err
	}
	compile := step{
		tool: s.compiler(),
		args: []string{"-o", archive, "-p", agent.ImportPath, "-trimpath", dir + "=>" + agent.ImportPath, "-pack"},
	}
	cover, err := coverFlag(dir, "free")
	if err != nil {
		return err
	}
	compile.args = append(compile.args, cover)
	if codegen != "" {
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
