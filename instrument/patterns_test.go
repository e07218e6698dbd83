package instrument

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

func TestPatternsKeepEachPackagesFlags(t *testing.T) {
	paths := rapid.StringMatching(`(a|b\.com)(/(a|b|ab|c|d)){0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		flags := rapid.MapOf(paths, rapid.SampledFrom([]string{"-N", "-N", "-N", "", "-l"})).Draw(t, "flags")
		users := rapid.MapOf(paths, rapid.Just("-B")).Draw(t, "userFlags")
		var settings gocmd.Settings
		for path, own := range users {
			settings.GOFLAGS += " -gcflags=" + path + "=" + own
		}
		settings.GOFLAGS += " " + strings.Join(gcflagsArguments(flags, users), " ")
		flagsOf := settings.CompilerFlags("")
		for path, want := range flags {
			if want == "" {
				want = users[path]
			}
			if got := flagsOf(&gocmd.Package{ImportPath: path}); got != want {
				t.Fatalf("%s gives %s %q, want %q", settings.GOFLAGS, path, got, want)
			}
		}
	})
}

func TestOneLibraryWithHooksDoesNotLengthenALargeScope(t *testing.T) {
	flags := map[string]string{"github.com/jackc/pgx/v5": "-probes -hooks", "github.com/left/out": ""}
	for i := range 1000 {
		flags[fmt.Sprintf("github.com/owner%d/library", i)] = "-probes"
	}
	if args := gcflagsArguments(flags, nil); len(args) != 3 {
		t.Errorf("there are %d arguments, want 3", len(args))
	}
}
