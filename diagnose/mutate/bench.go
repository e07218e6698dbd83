package mutate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A bench is where one run at a time takes place. A mutant may write or remove any file that its
// program knows of. So a bench has a copy of the user's tree, and each run has a temporary folder of its own.
type bench struct {
	scratch    string // holds those of all benches
	root, copy string // the same if the tests run in place
	tree       []*node
}

// openBenches makes one for each worker. Their copies wait until they are needed.
func (c *campaign) openBenches() (remove func(), _ error) {
	scratch, err := os.MkdirTemp("", "rts") // short, for the tests that make sockets in it
	if err == nil {
		scratch, err = filepath.Abs(scratch)
	}
	if err == nil {
		scratch, err = filepath.EvalSymlinks(scratch) // as the tests will name it
	}
	if err != nil {
		return nil, err
	}
	var tree []*node
	if !c.InPlace {
		tree = list(c.Root, c.Root, scratch)
	}
	c.benches = make(chan *bench, c.Parallel)
	for i := range c.Parallel {
		b := &bench{scratch: scratch, root: c.Root, copy: c.Root, tree: tree}
		if !c.InPlace {
			b.copy = filepath.Join(scratch, "tree"+strconv.Itoa(i), filepath.Base(c.Root))
		}
		c.benches <- b
	}
	return func() { removeAll(scratch) }, nil
}

// borrow waits for a free bench.
func (c *campaign) borrow() (_ *bench, release func()) {
	b := <-c.benches
	return b, func() { c.benches <- b }
}

// folder returns the bench's own for one of the user's.
func (b *bench) folder(dir string) string {
	if own, ok := rebase(dir, b.root, b.copy); ok {
		return own
	}
	return dir
}

// original undoes folder, and reports whether the file is in the tree.
func (b *bench) original(file string) (string, bool) {
	if !within(file, b.scratch) {
		return file, within(file, b.root)
	}
	theirs, ok := rebase(file, b.copy, b.root)
	return theirs, ok && b.copy != b.root
}

// tidy undoes what the last run has done to the copy.
func (b *bench) tidy() error {
	if b.copy == b.root {
		return nil
	} else if err := restore(b.copy, b.tree); err != nil {
		return fmt.Errorf("cannot copy %s: %w; --in-place needs no copy", b.root, err)
	}
	return nil
}

func (b *bench) try(ctx context.Context, s *subject, trial suite.Trial) (*suite.Process, error) {
	if err := b.tidy(); err != nil {
		return nil, err
	}
	temporary, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	defer removeAll(temporary)
	trial.Dir, trial.Env = b.folder(s.binary.PackageDir), append(slices.Clip(trial.Env), "TMPDIR="+temporary)
	p, err := s.Try(ctx, trial)
	if err == nil {
		s.countPasses(p)
	}
	return p, err
}
