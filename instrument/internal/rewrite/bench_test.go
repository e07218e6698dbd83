package rewrite

import (
	"flag"
	"go/types"
	"runtime"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

var benchFile = flag.String("file", "", "the `file` for BenchmarkFile: a main package with no import")

// BenchmarkFile rewrites the file that -file names. The program in test/bench runs it on files that it generates.
func BenchmarkFile(b *testing.B) {
	if *benchFile == "" {
		b.Skip("it needs -file")
	}
	for b.Loop() {
		result, err := Package(Config{Path: "main", Files: []string{*benchFile}, Sizes: types.SizesFor("gc", runtime.GOARCH)})
		if err != nil {
			b.Fatal(err)
		}
		if _, err := site.Encode(result.Table); err != nil {
			b.Fatal(err)
		}
	}
}
