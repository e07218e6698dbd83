package same

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

var (
	runLibraries = flag.Bool("libraries", false, "run the tests of standard packages")
	extraScope   = flag.String("scope", "", "more `patterns` to probe in the tests of standard packages, such as all")
)

// textPackages are standard packages that work on text.
var textPackages = []string{
	"strings", "strconv", "bytes", "fmt", "regexp", "time", "path/filepath", "encoding/json", "encoding/xml",
	"text/template", "html/template", "go/types", "net/url", "net/http", "database/sql", "log/slog",
}

// This test runs the short tests of each package with the package itself in scope, and then with no probes.
func TestLibraryTestsHaveTheSameResults(t *testing.T) {
	if !*runLibraries {
		t.Skip("the test needs -libraries")
	}
	for _, pkg := range textPackages {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			binary := buildProbed(t, pkg, instrument.Options{
				Dir:      t.TempDir(),
				Scope:    strings.Fields(*extraScope),
				Test:     true,
				Optimize: true,
				Kind:     buildKind(*branches),
			})
			probed, route := runTraced(t, binary, frequentQuery, "-test.short", "-test.v")
			if len(route.Steps) == 0 {
				t.Error("nothing has matched")
			}
			plain := runCommand(t, binary.PackageDir, "go", "test", "-short", "-v", "-vet=off", ".")
			got := parseTestResults(probed.stdout)
			want := parseTestResults(plain.stdout)
			t.Logf("%d tests, and %d sites that match", len(want), len(route.Steps))
			differences := 0
			for name := range want {
				if got[name] != want[name] {
					t.Errorf("%s: probed %q, plain %q", name, got[name], want[name])
					differences++
				}
			}
			if len(want) == 0 || differences > 0 {
				t.Fatal(routineLine.ReplaceAllString(probed.stdout, ""), probed.stderr)
			}
		})
	}
}

// These patterns match lines in the output of go test -v.
var (
	resultLine  = regexp.MustCompile(`(?m)^--- (PASS|FAIL|SKIP): (\S+)`)   // the result of a top-level test
	routineLine = regexp.MustCompile(`(?m)^ *(===|--- PASS|--- SKIP).*\n`) // a line that says nothing of a failure
)

// parseTestResults returns PASS, FAIL or SKIP for each top-level test in the output of go test -v.
func parseTestResults(output string) map[string]string {
	byName := make(map[string]string)
	for _, groups := range resultLine.FindAllStringSubmatch(output, -1) {
		byName[groups[2]] = groups[1]
	}
	return byName
}
