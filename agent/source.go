package agent

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// ImportPath is the agent's name in a searched program. Delve takes a function
// whose name starts with "runtime." and a small letter for one of the
// runtime's private ones, and does not step into it.
const ImportPath = "runtime.rtsearch/agent"

// The symbols that the linker and the debugger use.
const (
	TableSymbol = ImportPath + ".table"
	KeysSymbol  = ImportPath + ".keys"
	TrapSymbol  = ImportPath + ".trap"
)

// CoverConfig is for the compiler's -coveragecfg flag. It has the agent's variable free taken
// for one of cmd/cover's, in a mode that adds no code.
const CoverConfig = `{"PkgIdVar": "free", "CounterPrefix": "-", "CounterMode": "testmain",
	"CounterGranularity": "perblock", "MetaHash": "00000000000000000000000000000000"}`

// MaxTuple is the largest number of results that a probed call can have.
const MaxTuple = 16

//go:embed arena.go automaton.go box.go call.go findings.go gate.go guard.go hit.go hook.go matcher.go member.go
//go:embed memo.go memotable.go probe.go runtime_linked.go sieve.go skipper.go state.go stream.go token.go
//go:embed branch.go command.go fault.go ledger.go logbook.go mutant.go order.go owner.go span.go statement.go
//go:embed mapped.go plugin.go sandbox.go trace.go trail.go value.go verdict.go watch.go
//go:embed checksums.go extent.go maywrite.go writelog.go
var linked embed.FS

// Sources returns the files that make the agent of a searched program, by name.
func Sources() (map[string][]byte, error) {
	entries, err := linked.ReadDir(".")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"tuple.go": tupleSource()}
	for _, entry := range entries {
		if files[entry.Name()], err = fs.ReadFile(linked, entry.Name()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// tupleTemplate declares the probe for calls with N results. Go passes several
// results on only as a call's sole argument, so the site arrives in a second
// call: Tuple2(f()).Probe(site, 0b01).
const tupleTemplate = `
type tuple$N[$TYPES any] struct{ $FIELDS }

func Tuple$N[$TYPES any]($PARAMS) tuple$N[$TYPES] { return tuple$N[$TYPES]{$NAMES} }

func (t tuple$N[$TYPES]) Probe(site, mask uint64) ($TYPES) {
	probe$N(site, mask, $ADDRESSES)
	return $MEMBERS
}

func probe$N(site, mask uint64, $NAMES unsafe.Pointer) {
	if state.Search != 0 {
		free[0] = watchMembers(site, mask, $NAMES)
	}
}

func (t tuple$N[$TYPES]) After(int) ($TYPES) { return $MEMBERS }
`

func tupleSource() []byte {
	src := []byte("package agent\n\nimport \"unsafe\"\n")
	for n := 2; n <= MaxTuple; n++ {
		each := func(format, separator string) string {
			items := make([]string, n)
			for i := range items {
				items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
			}
			return strings.Join(items, separator)
		}
		src = append(src, strings.NewReplacer(
			"$TYPES", each("T#", ", "),
			"$FIELDS", each("v# T#", "; "),
			"$PARAMS", each("v# T#", ", "),
			"$NAMES", each("v#", ", "),
			"$MEMBERS", each("t.v#", ", "),
			"$ADDRESSES", each("unsafe.Pointer(&t.v#)", ", "),
			"$N", fmt.Sprint(n),
		).Replace(tupleTemplate)...)
	}
	return src
}
