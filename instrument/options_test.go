package instrument_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// Each build in this file fails before anything is compiled.

func TestTheGoCommandGetsTheEnvironmentOfTheOptions(t *testing.T) {
	for variable, want := range map[string]string{
		"PATH=" + t.TempDir():         "the go command is not on the PATH",
		"GOFLAGS=-buildmode=c-shared": "the build mode c-shared makes a library",
	} {
		options := instrument.Options{Dir: "testdata/order", Env: environ.With(nil, variable)}
		_, err := instrument.Build(t.Context(), ".", options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s, got %v, want %q", variable, err, want)
		}
	}
}

func TestOnlyAMissingPackageIsErrNoPackage(t *testing.T) {
	for pattern, want := range map[string]bool{"stock": true, "fmt": false} {
		_, err := instrument.Build(t.Context(), pattern, instrument.Options{Dir: "testdata/order"})
		if err == nil || errors.Is(err, instrument.ErrNoPackage) != want {
			t.Errorf("%s: got %v; it should be ErrNoPackage: %t", pattern, err, want)
		}
	}
}

func TestAKindMustFitTheFunction(t *testing.T) {
	_, err := instrument.Build(t.Context(), ".", instrument.Options{Kind: instrument.Coverage})
	if err == nil || !strings.Contains(err.Error(), "the kind coverage") {
		t.Errorf("Build gives %v", err)
	}
	_, err = instrument.BuildSuite(t.Context(), nil, instrument.Options{Kind: instrument.Explain})
	if err == nil || !strings.Contains(err.Error(), "the kind explain") {
		t.Errorf("BuildSuite gives %v", err)
	}
}
