package agent

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// layout describes the memory of a type: the names and the order of its fields, down to their basic types.
func layout(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layout(t.Elem()))
	case reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name+" "+layout(field.Type))
		}
		return structOf(fields...)
	}
	return t.Kind().String()
}

// structOf returns the layout of a struct with the given fields.
func structOf(fields ...string) string { return "{" + strings.Join(fields, "; ") + "}" }

// rtsearch shares memory with binaries that another release may have built. So if one of these layouts
// changes, site.FormatVersion has to change. If the layout of the trace file changes, TraceFileMagic has to too.
func TestSharedLayoutIsUnchanged(t *testing.T) {
	var (
		span      = structOf("At uint64", "Len uint64")
		sortedSet = structOf("Len uint64", "IDs [1048576]uint64")
		class     = structOf("ASCII [2]uint64", "From uint32", "To uint32")
		byteSet   = structOf("Has [256]bool", "Repeated [4]uint64", "High uint64", "Crowded uint64", "Only uint8",
			"Mask uint64", "Masked uint64")
		shown = structOf(
			"NumLetters uint32", "NumSpellings uint32", "Span uint32", "IgnoreCase bool", "StartsWord bool", "EndsWord bool",
			"Anchor uint32", "First "+byteSet, "AtAnchor "+byteSet, "Last "+byteSet,
			"Letters [16384]"+structOf("Byte uint8", "Widths uint8"),
			"Spellings [16384]"+structOf("Key uint64", "From uint16", "Len uint16", "Width uint8"),
		)
		matcher = structOf(
			"MinLen uint32", "LiteralLen uint32", "NumSteps uint32", "NumRanges uint32", "Start uint32",
			"WholeWord bool", "Word "+class, "CanStart [256]bool", "Literal [4096]uint8",
			"Steps [8192]"+structOf("Op uint8", "Next uint16", "Arg uint16", "Class "+class),
			"Ranges [32768]"+structOf("Lo int32", "Hi int32"), "Shown "+shown,
		)
		prefilter = structOf("Width uint32", "Positions [256]uint16", "AnchorEnd uint8", "Anchor uint8")
		shortcuts = structOf(
			"Enabled bool", "AsShown bool", "MaxMatchLen uint32", "InMatch [256]bool", "Prefilter "+prefilter,
			"EndPrefilter "+prefilter, "LastPosition uint16", "NumRare uint8", "Rare [2]uint8",
		)
		program = structOf("Hash uint64", "Phase uint64", "Name "+span, "Table "+span, "Constants "+span)
		entry   = structOf("Key uint64", "Count uint64", "First "+span, "Goroutines [12]uint64")
	)
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[Hit](): structOf(
			"Search uint64", "Site uint64", "End uint64", "Taken uint64", "Parts slice",
			"Seam uint64", "Hook uint64", "After uint64", "Clues uint64", "Field string", "Fingerprint uint64",
			"Provenance "+structOf(
				"Kind uint64", "File "+structOf("Dir string", "Path string"), "Offset uint64", "Length uint64",
				"Template string", "Name string", "Output string",
			),
		),
		reflect.TypeFor[State](): structOf(
			"Debugger uint64", "Search uint64", "Constants "+sortedSet, "Muted "+sortedSet,
			"Query "+structOf("Matcher "+matcher, "Reach uint64", "Shortcuts "+shortcuts),
			"Stamp uint64", "Blocks [4096]bool", "ExternalCalls bool",
			"Repeats "+structOf("Fingerprints "+sortedSet, "Count uint64"),
			"TracePath "+structOf("Len uint64", "Bytes [4096]uint8"),
		),
		reflect.TypeFor[TraceFile](): structOf(
			"Magic [16]uint8", "Reach uint64", "Matcher "+matcher,
			"Processes uint64", "Listed uint64", "Used uint64", "Lost uint64",
			"Programs [256]"+program, "Order [262144]uint64", "Entries [524288]"+entry, "Heap [268435456]uint8",
			"Shortcuts "+shortcuts, "Hosts [256]uint64",
		),
		reflect.TypeFor[StoredHit](): structOf(
			"Program uint64", "Goroutine uint64", "Time int64", "Site uint64", "After uint64", "Hook uint64",
			"Clues uint64", "Field "+span,
			"End uint64", "Seam uint64", "Length uint64", "Offset uint64", "Window "+span, "Test "+span, "Frames "+span,
			"Provenance "+structOf(
				"Kind uint64", "Offset uint64", "Length uint64", "Dir "+span, "Path "+span, "Template "+span, "Name "+span, "Output "+span,
			),
		),
		reflect.TypeFor[Frame](): structOf("Function "+span, "File "+span, "Line uint64"),
	} {
		if got := layout(typ); got != want {
			t.Errorf("the layout of %v is\n%s\nwant\n%s", typ, got, want)
		}
	}
}
