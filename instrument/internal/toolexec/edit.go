package toolexec

// To debug one mutant, the build compiles the mutant's edits into the program, without writing to the user's tree.

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// applyEdits replaces the [Config.EditedFile] in c.files by a copy that has the [Config.Edits].
func (c *compilation) applyEdits() error {
	i := slices.Index(c.files, c.EditedFile)
	if i < 0 {
		return nil // the package shares the file's folder, as the external tests of the file's package do
	}
	src, err := os.ReadFile(c.EditedFile)
	if err != nil {
		return err
	}
	edited, err := editKeepingPositions(c.EditedFile, src, c.Edits)
	if err != nil {
		return err
	}
	c.files[i] = filepath.Join(c.workDir, "edited_"+filepath.Base(c.EditedFile))
	return os.WriteFile(c.files[i], edited, 0o666)
}

// editKeepingPositions returns src, which is the source of the named file, with some edits. It adds line
// directives, so that all the code outside the edits keeps its file name, its line and its column:
//
//	if a < b {        if a <=/*line :3:8*/ b {
func editKeepingPositions(file string, src []byte, edits []site.Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	for i, e := range edits {
		if e.Start < 0 || e.Start > e.End || e.End > len(src) {
			return nil, fmt.Errorf("an edit does not fit %s", file)
		}
		before := src[:e.End]
		line := bytes.Count(before, []byte("\n")) + 1
		column := len(before) - bytes.LastIndexByte(before, '\n')
		edits[i].Text += fmt.Sprintf("/*line :%d:%d*/", line, column)
	}
	// A byte order mark is legal only at the very start of a file, where the first directive goes.
	edited := bytes.TrimPrefix(site.Apply(src, edits), []byte(source.ByteOrderMark))
	return fmt.Appendf(nil, "//line %s:1:1\n%s", file, edited), nil
}
