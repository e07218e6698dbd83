package agent

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func layout(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layout(t.Elem()))
	case reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name+" "+layout(field.Type))
		}
		return "{" + strings.Join(fields, "; ") + "}"
	}
	return t.Kind().String()
}

// rtsearch shares memory with binaries that it has not built itself. So a change of these
// layouts needs a new site.FormatVersion, and a change of the trace file's layout a new TraceFileMagic too.
func TestSharedLayoutIsUnchanged(t *testing.T) {
	const (
		class   = "{ASCII [2]uint64; From uint32; To uint32}"
		matcher = "{MinLen uint32; LiteralLen uint32; NumSteps uint32; NumRanges uint32; Start uint32; WholeWord bool; Word " + class +
			"; CanStart [256]bool; Literal [4096]uint8; Steps [8192]{Op uint8; Next uint16; Arg uint16; Class " + class + "}; Ranges [32768]{Lo int32; Hi int32}}"
		sites     = "{Len uint64; IDs [1048576]uint64}"
		span      = "{At uint64; Len uint64}"
		prefilter = "{Width uint32; Positions [256]uint16; AnchorEnd uint8; Anchor uint8}"
		shortcuts = "; Shortcuts {Enabled bool; MaxMatchLen uint32; InMatch [256]bool; Prefilter " + prefilter + "; EndPrefilter " + prefilter + "; LastPosition uint16; NumRare uint8; Rare [2]uint8}"
	)
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[Hit]():   "Search uint64; Site uint64; End uint64; Taken uint64; Parts slice; Seam uint64; Hook uint64; After uint64",
		reflect.TypeFor[State](): "Debugger uint64; Search uint64; Constants " + sites + "; Muted " + sites + "; Query {Matcher " + matcher + "; Reach uint64" + shortcuts + "}; Stamp uint64; Blocks [4096]bool; ExternalCalls bool",
		reflect.TypeFor[TraceFile](): "Magic [16]uint8; Reach uint64; Matcher " + matcher + "; Processes uint64; Listed uint64; Used uint64; Lost uint64" +
			"; Programs [256]{Hash uint64; Phase uint64; Name " + span + "; Table " + span + "; Constants " + span + "}; Order [262144]uint64" +
			"; Entries [524288]{Key uint64; Count uint64; First " + span + "; Goroutines [12]uint64}; Heap [268435456]uint8" + shortcuts + "; Hosts [256]uint64",
		reflect.TypeFor[StoredHit](): "Program uint64; Goroutine uint64; Time int64; Site uint64; After uint64; Hook uint64" +
			"; End uint64; Seam uint64; Length uint64; Offset uint64; Window " + span + "; Frames " + span,
		reflect.TypeFor[Frame](): "Function " + span + "; File " + span + "; Line uint64",
	} {
		if got := layout(typ); got != "{"+want+"}" {
			t.Errorf("%v is\n%s", typ, got)
		}
	}
}
