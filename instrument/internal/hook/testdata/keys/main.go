// Command keys prints what decides the contents of some hooked packages.
package main

import (
	"fmt"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func main() {
	build := hook.Build{GoVersion: "go1.26.0", GOOS: "linux", Sets: site.CoverHooks | site.MonkeyHooks}
	for _, pkg := range []string{"runtime", "net/http", "github.com/jackc/pgx/v5"} {
		key, err := build.Key(pkg)
		fmt.Printf("%s %s %v %q\n", pkg, key, err, build.AddedFiles(pkg))
	}
}
