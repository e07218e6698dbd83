package toolexec

import (
	"crypto/sha256"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestEmbeddedFilesAreListedWithTheSumsOfTheSmallOnes(t *testing.T) {
	page, film := writeTemp(t, "page.html", "<p>"), writeTemp(t, "film.mp4", "")
	if err := os.Truncate(film, site.MaxSummed+1); err != nil {
		t.Fatal(err)
	}
	config, err := json.Marshal(map[string]any{
		"Patterns": map[string][]string{"*": {"film.mp4", "page.html"}},
		"Files":    map[string]string{"film.mp4": film, "page.html": page},
	})
	if err != nil {
		t.Fatal(err)
	}
	embedFlag := "-embedcfg=" + writeTemp(t, "embedcfg", string(config))
	archive := compileMarked(t, compilerStep(t), "greet", greetSource, Mark+"key", embedFlag)

	want := []site.File{{Path: page, Sum: sha256.Sum256([]byte("<p>"))}, {Path: film}}
	if got := storedPackage(t, archive).Embedded; !slices.Equal(got, want) {
		t.Errorf("the embedded files are %v, want %v", got, want)
	}
}
