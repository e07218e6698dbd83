package toolexec

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// This test also shows that each package of the agent compiles with nothing but the packages before it.
func TestBuildGetsOnlyTheAgentPackagesThatItUses(t *testing.T) {
	const ownImports = "packagefile fmt=fmt.a"
	s := compilerStep(t, "-importcfg", writeTemp(t, "importcfg", ownImports))
	for _, test := range []struct {
		name           string
		sets           site.HookSet
		runtimeArchive string
		want           string // the last elements of the import paths, sorted
	}{
		{"find", 0, "", "agent fmt matcher record rt"},
		{"localize", site.CoverHooks, "runtime.a", "agent cover fmt matcher record rt runtime"},
		{"mutate", site.CoverHooks | site.MutantHooks | site.IsolationHooks, "", "agent cover fmt matcher mutant record rt sandbox"},
		{"monkey", site.CoverHooks | site.MonkeyHooks | site.IsolationHooks, "", "agent cover fault fmt matcher record rt sandbox"},
		{"explain", site.BranchHooks | site.IsolationHooks, "", "agent branch fmt matcher record rt sandbox"},
	} {
		s.Hooks.Sets = test.sets
		s.RuntimeArchive = test.runtimeArchive
		config, err := s.importsWithAgent(parseImportConfig(t, ownImports))
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for importPath := range parseImportConfig(t, readFile(t, config)).archives {
			names = append(names, path.Base(importPath))
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("a build for %s can import %q, want %q", test.name, got, test.want)
		}
	}
}

// rtArchive returns the contents of the compiled package rt, as a step finds it in its scratch folder.
func rtArchive(t *testing.T, s step) string {
	t.Helper()
	archive, err := s.agentArchive(agent.RTPath, nil)
	if err != nil {
		t.Fatal(err)
	}
	return readFile(t, archive)
}

func TestAgentHasTheSameBytesWhateverTheProgramsFlags(t *testing.T) {
	if rtArchive(t, compilerStep(t)) != rtArchive(t, compilerStep(t, "-N", "-l", "-race")) {
		t.Error("two builds have compiled different archives")
	}
}

func TestLaterBuildTakesTheAgentFromTheCache(t *testing.T) {
	first := compilerStep(t)
	first.AgentCache = t.TempDir()
	compiled := rtArchive(t, first)
	entry, _ := first.agentCacheEntry(agent.RTPath)
	if readFile(t, entry) != compiled {
		t.Fatal("the cache does not hold the compiled package")
	}

	// No compiler would produce these contents, so they show where the second build's archive has come from.
	const planted = "from the cache"
	if err := os.WriteFile(entry, []byte(planted), 0o666); err != nil {
		t.Fatal(err)
	}
	second := compilerStep(t)
	second.AgentCache = first.AgentCache
	t.Setenv("GOTMPDIR", second.Scratch)
	if rtArchive(t, second) != planted {
		t.Error("the second build has compiled the package again")
	}

	second.args = []string{"-dynlink"}
	if other, _ := second.agentCacheEntry(agent.RTPath); other == entry {
		t.Error("a plugin shares its entry with an executable")
	}
	t.Setenv("GOEXPERIMENT", "fieldtrack")
	if other, _ := first.agentCacheEntry(agent.RTPath); other == entry {
		t.Error("the entry does not depend on GOEXPERIMENT")
	}
}
