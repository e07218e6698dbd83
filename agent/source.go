package agent

import (
	"embed"
	"fmt"
	"path"
	"strings"
)

// This file gives the build the source of the agent's packages. It is not linked into programs itself.

// ImportPath is this package's import path in a probed program, and the other packages of
// the agent are below it. Delve takes a function whose name starts with "runtime." and a
// lower-case letter for a private function of the runtime, and does not step into it.
const ImportPath = "runtime.rtsearch/agent"

// SourcePath is the import path that source code in this module has in place of [ImportPath].
const SourcePath = "github.com/rtsearch/rtsearch/agent"

// The import paths of the agent's other packages in a probed program.
const (
	RTPath      = ImportPath + "/rt"
	MatcherPath = ImportPath + "/matcher"
	RecordPath  = ImportPath + "/record"
	CoverPath   = ImportPath + "/cover"
	BranchPath  = ImportPath + "/branch"
	MutantPath  = ImportPath + "/mutant"
	FaultPath   = ImportPath + "/fault"
	SandboxPath = ImportPath + "/sandbox"
)

// The symbols that the linker and the debugger use.
const (
	TableSymbol = RTPath + ".SiteTable"
	KeysSymbol  = RTPath + ".scopeKeys"
	TrapSymbol  = ImportPath + ".trap"
)

// InlineCostSink is the name of the variable of this package that the compiler must take for one of cmd/cover's.
const InlineCostSink = "inlineCostSink"

// Owns reports whether a function belongs to a package of the agent, given its name in a stack.
func Owns(function string) bool {
	return strings.HasPrefix(function, ImportPath+".") || strings.HasPrefix(function, ImportPath+"/")
}

//go:embed *.go rt/*.go matcher/*.go record/*.go cover/*.go branch/*.go mutant/*.go fault/*.go sandbox/*.go
var embedded embed.FS

// Sources returns the files of one of the agent's packages as a probed program has them, by name.
// The package is named by its import path in such a program.
func Sources(importPath string) (map[string][]byte, error) {
	dir := path.Join(".", strings.TrimPrefix(importPath, ImportPath))
	entries, err := embedded.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("the agent has no package %s", importPath)
	}
	// The files have CRLF if git has converted them, which must not change the keys of Go's cache.
	linked := strings.NewReplacer(`"`+SourcePath, `"`+ImportPath, "\r\n", "\n")
	files := make(map[string][]byte)
	for _, entry := range entries {
		name := entry.Name()
		// Each runtime.go has stand-ins, which runtime_linked.go replaces.
		if entry.IsDir() || name == "source.go" || name == "runtime.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		src, err := embedded.ReadFile(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files[name] = []byte(linked.Replace(string(src)))
	}
	if importPath == ImportPath {
		files["tuple_generated.go"] = tupleSource()
	}
	return files, nil
}

// tupleTemplate declares the probes of a call with $N results. Go passes several results on only as the sole argument of
// a call, so the site arrives in a second call, Tuple2(f()).Probe(site, mask), or in a type argument; see error.go.
const tupleTemplate = `
type tuple$N[$TYPES any] struct{ $FIELDS }

func Tuple$N[$TYPES any]($PARAMS) tuple$N[$TYPES] { return tuple$N[$TYPES]{$NAMES} }

func (t tuple$N[$TYPES]) Probe(site, mask uint64) ($TYPES) {
	probeTuple$N(site, mask, $ADDRESSES)
	return $MEMBERS
}

func probeTuple$N(site, mask uint64, $NAMES unsafe.Pointer) {
	inlineCostSink[0] = gateMembers$N(site, mask, $NAMES)
}

func (t tuple$N[$TYPES]) RecordProbe(site, mask uint64) ($TYPES) {
	recordTuple$N(site, mask, $ADDRESSES)
	return $MEMBERS
}

func recordTuple$N(site, mask uint64, $NAMES unsafe.Pointer) {
	inlineCostSink[0] = gateValues$N(record.Due(site), site, mask, $NAMES)
	inlineCostSink[0] = gateMembers$N(site, mask, $NAMES)
}

func gateValues$N(due bool, site, mask uint64, $NAMES unsafe.Pointer) nothing {
	if due {
		inlineCostSink[0] = addMembers(site, mask, $NAMES)
	}
	return nothing{}
}

func gateMembers$N(site, mask uint64, $NAMES unsafe.Pointer) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanMembers(site, mask, $NAMES)
	}
	return nothing{}
}

func (t tuple$N[$TYPES]) After(int) ($TYPES) { return $MEMBERS }

func Error$N[Site, $LEADINGTYPES any]($LEADINGPARAMS, err error) ($LEADINGTYPES, error) {
	peekErrorAt(*new(Site), err)
	return $LEADINGNAMES, err
}
`

// tupleSource returns a file with tupleTemplate filled in for each number of results.
func tupleSource() []byte {
	src := fmt.Appendf(nil, "package agent\n\nimport \"unsafe\"\nimport %q\n", RecordPath)
	for n := 2; n <= MaxTuple; n++ {
		src = append(src, strings.NewReplacer(
			"$TYPES", repeat(n, "T#", ", "),
			"$FIELDS", repeat(n, "v# T#", "; "),
			"$PARAMS", repeat(n, "v# T#", ", "),
			"$NAMES", repeat(n, "v#", ", "),
			"$MEMBERS", repeat(n, "t.v#", ", "),
			"$ADDRESSES", repeat(n, "unsafe.Pointer(&t.v#)", ", "),
			"$LEADINGTYPES", repeat(n-1, "T#", ", "),
			"$LEADINGPARAMS", repeat(n-1, "v# T#", ", "),
			"$LEADINGNAMES", repeat(n-1, "v#", ", "),
			"$N", fmt.Sprint(n),
		).Replace(tupleTemplate)...)
	}
	return src
}

// repeat lists an item n times, with its index in place of #.
func repeat(n int, item, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, separator)
}
