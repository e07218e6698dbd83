package toolexec

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// edit has a copy with the edits of the [Config] compiled in the place of their file. All else in that keeps its position.
func (c *compilation) edit() error {
	i := slices.Index(c.files, c.Edited)
	if i < 0 { // as in the external tests of the package
		return nil
	}
	src, err := os.ReadFile(c.Edited)
	if err != nil {
		return err
	}
	edits := slices.Clone(c.Edits)
	for n, e := range edits {
		if e.Start < 0 || e.Start > e.End || e.End > len(src) {
			return fmt.Errorf("an edit does not fit %s", c.Edited)
		}
		before := src[:e.End]
		edits[n].Text += fmt.Sprintf("/*line :%d:%d*/", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
	}
	c.files[i] = filepath.Join(c.workDir, "edited_"+filepath.Base(c.Edited))
	edited := bytes.TrimPrefix(site.Apply(src, edits), []byte(source.ByteOrderMark))
	return os.WriteFile(c.files[i], fmt.Appendf(nil, "//line %s:1:1\n%s", c.Edited, edited), 0o666)
}
