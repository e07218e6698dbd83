package sandbox

import (
	"flag"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

var long = flag.Bool("long", false, "also build the standard library for other systems")

func TestHooksFitOtherSystems(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	for _, goos := range []string{"darwin", "linux", "windows"} {
		t.Run(goos+"-arm64", func(t *testing.T) {
			t.Setenv("GOOS", goos)
			t.Setenv("GOARCH", "arm64")
			options := subjectOptions
			options.Foreign = true
			binary, err := instrument.Build(t.Context(), ".", options)
			if err != nil {
				t.Fatal(err)
			}
			defer binary.Close()
			if err := CheckHooks(binary); err != nil {
				t.Error(err)
			}
		})
	}
}
