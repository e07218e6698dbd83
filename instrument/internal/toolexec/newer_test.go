package toolexec

import (
	"os"
	"strings"
	"testing"
)

func TestOnlyKnownExportDataIsRead(t *testing.T) {
	archive := compilePlain(t, "example.com/lib", "package lib\n\nconst Name = \"fig\"\n")
	before, data, _ := strings.Cut(readFile(t, archive), exportStart)
	for start, readable := range map[string]bool{
		"p" + data[1:2]: true,  // as from Go 1.28
		"p\x63":         false, // a later version of that format
		"z" + data[1:2]: false,
	} {
		if err := os.WriteFile(archive, []byte(before+exportStart+start+data[2:]), 0o666); err != nil {
			t.Fatal(err)
		}
		pkg, err := parseImportConfig(t, "packagefile example.com/lib="+archive).importer().Import("example.com/lib")
		if (err == nil) != readable || readable && pkg.Scope().Lookup("Name") == nil {
			t.Errorf("with %q, got %v and %v", start, pkg, err)
		}
	}
}

func TestAnArchiveWithNoCodeStillTellsOfItsInitialiser(t *testing.T) {
	for src, want := range map[string]bool{"package lib\n\nfunc init() { println() }\n": true, "package lib\n": false} {
		archive, code := writeTemp(t, "export.a", ""), writeTemp(t, "code.o", "")
		s := compilerStep(t, "-o", archive, "-linkobj", code, "-p", "example.com/lib", writeTemp(t, "lib.go", src))
		if err := s.compile(); err != nil {
			t.Fatal(err)
		}
		if got := hasInitTask(archive); got != want {
			t.Errorf("got %t for %q", got, src)
		}
	}
}
