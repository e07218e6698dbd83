package cmdline_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/internal/cmdline"
	"github.com/rtsearch/rtsearch/internal/shell"
)

func TestString(t *testing.T) {
	t.Setenv(shell.GitBashVariable, "MINGW64") // for the same quotes on each system
	dir := t.TempDir()
	for want, line := range map[string]*cmdline.Line{
		"rtsearch find --race":                 cmdline.New("find").Switch("--test", false).Switch("--race", true),
		"rtsearch run --scope=a --scope=b":     cmdline.New("run").Flag("--scope", "a", "b").Flag("--allow"),
		"rtsearch run '--ldflags=-s -w'":       cmdline.New("run").FlagIfSet("--tags", "").FlagIfSet("--ldflags", "-s -w"),
		"rtsearch find --at=main.go:7 ''":      cmdline.New("find").At(dir, filepath.Join(dir, "main.go"), 7).Text(""),
		"rtsearch find -e -1 ./shop":           cmdline.New("find").Text("-1").Add("./shop").ProgramArgs(),
		"rtsearch monkey . -- -db 'my shop'":   cmdline.New("monkey").Add(".").ProgramArgs("-db", "my shop"),
		"rtsearch monkey --replay 1f --tags=x": cmdline.New("monkey").Add("--replay", "1f").Flag("--tags", "x"),
	} {
		if got := line.String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestStringSuitsTheUsersShell(t *testing.T) {
	t.Setenv(shell.GitBashVariable, "")
	want := `rtsearch find 'a b' -- -test.run '^TestA$'`
	if runtime.GOOS == "windows" {
		want = `rtsearch find "a b" -- "-test.run" "^TestA$"`
	}
	if got := cmdline.New("find").Text("a b").ProgramArgs("-test.run", "^TestA$").String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSpacedFlagsAreTwoWords(t *testing.T) {
	got := cmdline.NewSpaced("find").Flag("--tags", "a b").Text("x").Args()
	if want := []string{"find", "--tags", "a b", "x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
