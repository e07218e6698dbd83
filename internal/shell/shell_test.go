//go:build unix

package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/shell"
)

func TestShellSplitsLineIntoSameWords(t *testing.T) {
	words := []string{"plain", "", "a b", `it's "$(id)" \`, "é", "\xff1", "'\\\x1b[2J\n"}
	line := shell.Join(words...)
	got, err := exec.Command("bash", "-c", "printf '%s|' "+line).Output()
	if err != nil || string(got) != strings.Join(words, "|")+"|" || strings.ContainsAny(line, "\x1b\n") {
		t.Errorf("%q gives %q, %v", line, got, err)
	}
}
