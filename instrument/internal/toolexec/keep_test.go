package toolexec

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestKeptTestBinariesOfOneNameStayApart(t *testing.T) {
	config := Config{Scratch: t.TempDir()}
	t.Setenv(configVariable, strings.TrimPrefix(config.Environ(), configVariable+"="))
	for _, contents := range []string{"first", "second"} {
		binary := writeTemp(t, "util.test", contents)
		t.Chdir(filepath.Dir(binary))
		if code := Main([]string{KeepArgument, binary, "-test.run=" + contents}); code != 0 {
			t.Fatalf("the exit code is %d", code)
		}
	}
	binaries, err := config.TestBinaries()
	if err != nil || len(binaries) != 2 || binaries[0].Dir == binaries[1].Dir {
		t.Fatalf("got %+v, %v; want two binaries from different folders", binaries, err)
	}
	for _, b := range binaries {
		if got, want := strings.Join(b.Args, " "), "-test.run="+readFile(t, b.Path); got != want {
			t.Errorf("%s has the arguments %q, want %q", b.Path, got, want)
		}
	}
}
