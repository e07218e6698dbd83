package environ_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/internal/environ"
)

func TestChangesLeaveTheOriginalAlone(t *testing.T) {
	env := []string{"A=1", "AB=2", "A=3"}
	if got, want := environ.With(env, "A=x=y", "C="), []string{"AB=2", "A=x=y", "C="}; !slices.Equal(got, want) {
		t.Errorf("With gives %q, want %q", got, want)
	}
	if got, want := environ.Without(env, "A"), []string{"AB=2"}; !slices.Equal(got, want) {
		t.Errorf("Without gives %q, want %q", got, want)
	}
	if got := environ.Get(env, "A"); got != "3" {
		t.Errorf("A is %q, want its last value", got)
	}
}

func TestOnlyNilStandsForThisProcess(t *testing.T) {
	t.Setenv("ENVIRON_TEST", "own")
	if got := environ.Get(environ.With(nil, "OTHER=1"), "ENVIRON_TEST"); got != "own" {
		t.Errorf("with nil, the variable is %q", got)
	}
	emptied := environ.Without([]string{"A=1"}, "A")
	if got := environ.Get(emptied, "ENVIRON_TEST"); got != "" {
		t.Errorf("with an empty environment, the variable is %q", got)
	}
}

func TestLookPathSearchesTheGivenPath(t *testing.T) {
	dir := t.TempDir()
	tool := filepath.Join(dir, "tool.exe")
	if err := os.WriteFile(tool, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	env := []string{"PATH=" + dir}
	if got, err := environ.LookPath(env, "tool.exe"); got != tool {
		t.Errorf("got %q and %v, want %q", got, err, tool)
	}
	if _, err := environ.LookPath(env, "go"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("for a command that is only on this process's PATH, got %v", err)
	}
}
