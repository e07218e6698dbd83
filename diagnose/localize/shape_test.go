package localize

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

func TestShapeLeavesOutWhatVariesBetweenRuns(t *testing.T) {
	scratch := filepath.VolumeName(os.TempDir()) + "/scratch"
	t.Setenv("TMPDIR", scratch+"/")
	t.Setenv("TMP", scratch+"/")
	packageDir := scratch + "/work1/001"
	for _, test := range []struct {
		backend    rt.Backend
		text, want string
	}{
		{rt.Web, "GET https://example.com:8443/v2/users/7/a7", "GET https://example.com:8443/v2/users/*/a7"},
		{rt.Web, "PUT http://[::1]:39211/123e4567-e89b-12d3-a456-426614174000?x&%zz", "PUT http://[::1]:*/*?x=*"},
		{rt.Web, "GET http://example.com/7#top?a", "GET http://example.com/*"},
		{rt.Web, " ", " "},
		{rt.FileSystem, "testdata/1.txt", "testdata/1.txt"},
		{rt.FileSystem, filepath.FromSlash(scratch + "/TestA_b123/002/c"), filepath.FromSlash(scratch + "/*/c")},
		{rt.FileSystem, scratch + "/upload-2849301127.png", scratch + "/upload-*.png"},
		{rt.FileSystem, packageDir + "/20240101.sql", packageDir + "/20240101.sql"},
	} {
		got := shapeOf(&suite.ExternalCall{Backend: test.backend, Text: test.text}, packageDir)
		if got.Text != test.want {
			t.Errorf("%q has the shape %q, want %q", test.text, got.Text, test.want)
		}
	}
}
