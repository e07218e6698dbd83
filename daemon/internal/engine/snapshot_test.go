package engine

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const (
	originalText = "alpha\nbeta\ngamma\n"
	editedText   = "new\nalpha\nbeta, edited\ngamma\n"
)

func compiledFrom(text string) compiledFile {
	return compiledFile{sum: sha256.Sum256([]byte(text)), text: text}
}

func TestMutesFollowTheirLinesIntoTheNextBuild(t *testing.T) {
	// The text of readonly.go is unknown, but its sum shows that it has not changed.
	from := snapshot{"a.go": compiledFrom(originalText), "readonly.go": {}}
	to := snapshot{"a.go": compiledFrom(editedText), "readonly.go": {}}
	muted := []api.Line{{File: "a.go", Line: 2}, {File: "a.go", Line: 3}, {File: "readonly.go", Line: 5}}

	followed, warnings := followMutes(muted, from, to)
	if want := []api.Line{{File: "a.go", Line: 4}, {File: "readonly.go", Line: 5}}; !slices.Equal(followed, want) {
		t.Errorf("the muted lines are %v, want %v", followed, want)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "a.go:2 is dropped") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestEditorsLineIsConvertedToTheCompiledLine(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.go")
	if err := os.WriteFile(file, []byte(editedText), 0o666); err != nil {
		t.Fatal(err)
	}
	files := snapshot{file: compiledFrom(originalText)}
	for _, test := range []struct {
		text             string
		line, want, code int
	}{
		{text: editedText, line: 4, want: 3},
		{text: "", line: 4, want: 4},
		{text: editedText, line: 3, code: api.CodeInvalidParams},
	} {
		got, err := files.compiledLine(api.Line{File: file, Line: test.line}, test.text)
		if got.Line != test.want || codeOf(err) != test.code {
			t.Errorf("%+v gives %v, %v", test, got, err)
		}
	}
}

func TestSnapshotSkipsEditedAndReadOnlyFiles(t *testing.T) {
	for _, test := range []struct {
		onDisk string
		mode   os.FileMode
		want   string
	}{
		{originalText, 0o666, originalText},
		{editedText, 0o666, ""},
		{originalText, 0o444, ""},
	} {
		file := site.File{Path: filepath.Join(t.TempDir(), "a.go"), Sum: compiledFrom(originalText).sum}
		if err := os.WriteFile(file.Path, []byte(test.onDisk), test.mode); err != nil {
			t.Fatal(err)
		}
		if got := readUnedited(file); got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
