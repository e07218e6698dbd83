package engine

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A snapshot holds the files in scope as a build compiled them, by path. A muted line is a line of that
// text. The snapshot lets a mute follow its line after the user has edited the file on disk.
type snapshot map[string]compiledFile

type compiledFile struct {
	sum  [sha256.Size]byte
	text string // empty if the file is read-only, or was edited before it could be read
}

// takeSnapshot reads the files of some packages from the disk.
func takeSnapshot(packages []*site.Package) snapshot {
	files := make(snapshot)
	for _, p := range packages {
		for _, file := range p.Files {
			files[file.Path] = compiledFile{sum: file.Sum, text: readUnedited(file)}
		}
	}
	return files
}

// readUnedited returns the text of a file if that is still what was compiled, and otherwise "".
// It skips read-only files, because the module cache is large and never edited.
func readUnedited(file site.File) string {
	info, err := os.Stat(file.Path)
	if err != nil || info.Mode().Perm()&0o222 == 0 {
		return ""
	}
	text, err := os.ReadFile(file.Path)
	if err != nil || sha256.Sum256(text) != file.Sum {
		return ""
	}
	return string(text)
}

// isEdited reports whether a file may have changed since it was compiled.
func (s snapshot) isEdited() bool {
	for path, file := range s {
		text, err := os.ReadFile(path)
		if err != nil || sha256.Sum256(text) != file.sum {
			return true
		}
	}
	return false
}

// compiledLine converts a line of a file's edited text to the same line in the compiled text. It returns
// the line unchanged if either text is unknown, and fails if the line itself is new or edited.
func (s snapshot) compiledLine(line api.Line, editedText string) (api.Line, error) {
	if editedText == "" {
		return line, nil
	}
	for path, file := range s {
		if file.text == "" || filepath.Base(path) != filepath.Base(line.File) || !source.Same(path, line.File) {
			continue
		}
		number, ok := source.FollowLine(editedText, file.text, line.Line)
		if !ok {
			return api.Line{}, api.Errorf(api.CodeInvalidParams,
				"%s:%d has been edited since the build; restart, and then mute it", line.File, line.Line)
		}
		return api.Line{File: line.File, Line: number}, nil
	}
	return line, nil
}

// followMutes converts muted lines from one build to the next. It drops each line that it cannot find
// in the next build, and returns a warning for it.
func followMutes(muted []api.Line, from, to snapshot) (followed []api.Line, warnings []string) {
	for _, line := range muted {
		before := from[line.File]
		after := to[line.File]
		if before.sum != after.sum {
			number, ok := source.FollowLine(before.text, after.text, line.Line)
			if !ok {
				warning := fmt.Sprintf("the mute of %s:%d is dropped, since that line has been edited", line.File, line.Line)
				warnings = append(warnings, warning)
				continue
			}
			line.Line = number
		}
		followed = append(followed, line)
	}
	return followed, warnings
}
