package toolexec

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
)

// addAgent writes a copy of imports that includes the agent, and returns its path.
func (s step) addAgent(imports *importConfig, shared bool) (string, error) {
	archive := filepath.Join(s.Scratch, fmt.Sprintf("agent-%t.a", shared))
	if _, err := os.Stat(archive); err != nil {
		if err := writeAtomic(archive, func(path string) error { return s.compileAgent(path, shared) }); err != nil {
			return "", err
		}
	}
	path := s.flag("-importcfg") + ".rtsearch"
	return path, os.WriteFile(path, fmt.Appendf(nil, "%s\npackagefile %s=%s\n", imports.text, agent.ImportPath, archive), 0o666)
}

// compileAgent must give the same bytes in every build, because the linker
// checks them against those that the cached packages were compiled with. The
// agent is optimised whatever the program is, and hidden from the race detector.
func (s step) compileAgent(archive string, shared bool) error {
	sources, err := agent.Sources()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.Scratch, "agent")
	if err != nil {
		return err
	}
	compile := step{
		tool: filepath.Join(filepath.Dir(s.tool), "compile"+filepath.Ext(s.tool)),
		args: []string{"-o", archive, "-p", agent.ImportPath, "-trimpath", dir + "=>" + agent.ImportPath, "-pack"},
	}
	cover := filepath.Join(dir, "cover.json")
	if err := os.WriteFile(cover, []byte(agent.CoverConfig), 0o666); err != nil {
		return err
	}
	if compile.args = append(compile.args, "-coveragecfg", cover); shared {
		compile.args = append(compile.args, "-shared")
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
