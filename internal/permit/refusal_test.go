package permit

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRemedyWarnsOfTheHomeFolder(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for folder, want := range map[string]bool{
		home:                        true,
		filepath.Dir(home):          true,
		filepath.Join(home, "data"): false,
		home + "2":                  false,
	} {
		remedy := Refusal{Kind: Write, Flag: "--allow-write=" + folder}.Remedy()
		if strings.Contains(remedy, "home folder") != want {
			t.Errorf("the remedy for %s is %q", folder, remedy)
		}
	}
}
