package same

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

var (
	branches  = flag.Bool("branches", false, "add probes on branches, to the distribution's programs too")
	libraries = flag.Bool("libraries", false, "run the tests of the standard library")
	scope     = flag.String("scope", "", "more `patterns` to probe in those, such as all")
)

var verdictLine = regexp.MustCompile(`(?m)^--- (PASS|FAIL|SKIP): (\S+)`)

// TestLibraries runs the short tests of packages that work on text, each with itself in scope.
func TestLibraries(t *testing.T) {
	if !*libraries {
		t.Skip("it needs -libraries")
	}
	for pkg := range strings.FieldsSeq(`strings strconv bytes fmt regexp time path/filepath encoding/json encoding/xml
		text/template html/template go/types net/url net/http database/sql log/slog`) {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			binary := build(t, pkg, instrument.Options{Dir: t.TempDir(), Scope: strings.Fields(*scope), Test: true, Optimize: true, Kind: buildKind(*branches)})
			probed, route := runTraced(t, binary, common, "-test.short", "-test.v")
			if len(route.Steps) == 0 {
				t.Error("nothing has matched")
			}
			got, want := verdicts(probed), verdicts(runPlain(t, binary.PackageDir, "go", "test", "-short", "-v", "-vet=off", "."))
			differences := 0
			for name := range want {
				if got[name] != want[name] {
					t.Errorf("%s: probed %q, plain %q", name, got[name], want[name])
					differences++
				}
			}
			if t.Logf("%d tests, and %d sites that match", len(want), len(route.Steps)); len(want) == 0 || differences > 0 {
				t.Fatal(withoutPasses.ReplaceAllString(probed.stdout, ""), probed.stderr)
			}
		})
	}
}

var withoutPasses = regexp.MustCompile(`(?m)^ *(===|--- PASS|--- SKIP).*\n`)

func verdicts(o outcome) map[string]string {
	byName := make(map[string]string)
	for _, line := range verdictLine.FindAllStringSubmatch(o.stdout, -1) {
		byName[line[2]] = line[1]
	}
	return byName
}
