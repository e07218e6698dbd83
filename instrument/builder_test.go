package instrument

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

func TestCheckToolchain(t *testing.T) {
	for _, test := range []struct{ users, builtWith, want string }{
		{"go1.25.0", "go1.26.1", ""},
		{"go1.26.9 X:nodwarf5", "go1.26.1", ""},
		{"devel go1.27-abcdef", "go1.27rc1", ""},
		{"go1.24.9", "go1.26.1", "too old"},
		{"go1.28rc1", "go1.28rc1", "too new"},
		{"go1.27.1", "go1.26.1", "reinstall it: GOTOOLCHAIN=go1.27.1 go install"},
	} {
		err := checkToolchain(test.users, test.builtWith)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("checkToolchain(%q, %q) = %v, want %q", test.users, test.builtWith, err, test.want)
		}
	}
}

func TestCompactKeepsEachPackagesFlags(t *testing.T) {
	paths := rapid.StringMatching(`(a|b|ab)(/(a|b|ab)){0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		flags := rapid.MapOf(paths, rapid.SampledFrom([]string{"", "-N", "-l"})).Draw(t, "flags")
		patterns := compactPatterns(flags)
		for path, want := range flags {
			var got string
			for pattern, own := range patterns {
				if gocmd.Pattern(pattern, "")(&gocmd.Package{ImportPath: path}) {
					got += own
				}
			}
			if got != want {
				t.Fatalf("%v give %s %q, want %q", patterns, path, got, want)
			}
		}
	})
}
