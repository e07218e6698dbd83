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

// Users keep probed binaries, and a later daemon writes to their memory. To change
// these needs a new site.FormatVersion, and a daemon that serves both.
func TestLayoutIsThatOfVersion1(t *testing.T) {
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[Hit]():   "{Search uint64; Site uint64; End uint64; Taken uint64; Parts slice}",
		reflect.TypeFor[State](): "{Debugger uint64; Search uint64; Constants {Len uint64; IDs [1048576]uint64}; Muted {Len uint64; IDs [1048576]uint64}; Matcher {MinLen uint32; LiteralLen uint32; NumSteps uint32; NumRanges uint32; Start uint32; WholeWord bool; Word {ASCII [2]uint64; From uint32; To uint32}; CanStart [256]bool; Literal [4096]uint8; Steps [8192]{Op uint8; Next uint16; Arg uint16; Class {ASCII [2]uint64; From uint32; To uint32}}; Ranges [32768]{Lo int32; Hi int32}}}",
	} {
		if got := layout(typ); got != want {
			t.Errorf("%v is\n%s", typ, got)
		}
	}
}
