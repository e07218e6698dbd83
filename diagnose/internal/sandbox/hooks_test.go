//go:build linux || darwin

package sandbox

import (
	"flag"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

var long = flag.Bool("long", false, "also build the standard library for other systems")

func TestHooksFitOtherSystems(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	for _, target := range [][2]string{{"darwin", "arm64"}, {"linux", "arm64"}} {
		t.Setenv("GOOS", target[0])
		t.Setenv("GOARCH", target[1])
		binary, err := instrument.Build(t.Context(), ".", instrument.Options{Dir: "testdata/subject", Optimize: true, Foreign: true, Kind: instrument.Explain})
		if err == nil {
			err = CheckHooks(binary)
			binary.Close()
		}
		if err != nil {
			t.Errorf("%s: %v", target, err)
		}
	}
}
