package paths_test

import (
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/internal/paths"
)

func TestWithinComparesWholeElements(t *testing.T) {
	for _, test := range []struct {
		path, dir string
		want      bool
	}{
		{"/home/ann", "/home/ann", true},
		{"/home/ann/shop", "/home/ann", true},
		{"/home/ann", "/", true},
		{"/", "/", true},
		{"/home/anna", "/home/ann", false},
		{"/home", "/home/ann", false},
		{"", "/", false},
	} {
		got := paths.Within(filepath.FromSlash(test.path), filepath.FromSlash(test.dir))
		if got != test.want {
			t.Errorf("Within(%q, %q) = %t, want %t", test.path, test.dir, got, test.want)
		}
	}
}
