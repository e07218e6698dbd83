package mutate

import (
	"context"
	"errors"
	"io"
	"io/fs"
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
	entries    int    // in the copy; zero until it is made
}

// openBenches makes one for each worker. Their copies wait until they are needed.
func (c *campaign) openBenches() (remove func(), _ error) {
	scratch, err := os.MkdirTemp("", "rts") // short, for the tests that make sockets in it
	if err == nil {
		scratch, err = filepath.Abs(scratch)
	}
	if err != nil {
		return nil, err
	}
	c.benches = make(chan *bench, c.Parallel)
	for i := range c.Parallel {
		b := &bench{scratch: scratch, root: c.Root, copy: c.Root}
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
	if rel, err := filepath.Rel(b.root, dir); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(b.copy, rel)
	}
	return dir
}

// original undoes folder, and reports whether the file is in the tree.
func (b *bench) original(file string) (string, bool) {
	for _, root := range []string{b.copy, b.root} {
		if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(b.root, rel), true
		}
	}
	return "", false
}

// smallTree is the number of entries up to which all of a copy is checked before each run, and not just the package.
const smallTree = 1000

func (b *bench) try(ctx context.Context, s *subject, trial suite.Trial) (*suite.Process, error) {
	var err error
	switch trial.Dir = b.folder(s.binary.PackageDir); {
	case trial.Dir == s.binary.PackageDir:
	case b.entries <= smallTree:
		b.entries, err = b.mirror(b.root, b.copy)
	default:
		_, err = b.mirror(s.binary.PackageDir, trial.Dir)
	}
	if err != nil {
		return nil, err
	}
	temporary, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	defer removeAll(temporary)
	trial.Env = append(slices.Clip(trial.Env), "TMPDIR="+temporary)
	return s.Try(ctx, trial)
}

// maxCopied is the size above which a file is linked to.
const maxCopied = 64 << 20

// mirror makes one folder like another, and returns how many entries that has. It copies only what differs.
func (b *bench) mirror(from, to string) (entries int, _ error) {
	wanted, _ := os.ReadDir(from) // the tests could not read it either
	wanted = slices.DeleteFunc(wanted, func(e fs.DirEntry) bool {
		return slices.Contains([]string{".git", ".hg", ".jj", ".svn"}, e.Name()) || filepath.Join(from, e.Name()) == b.scratch
	})
	if info, err := os.Lstat(to); err != nil || !info.IsDir() || info.Mode().Perm()&0o700 != 0o700 {
		removeAll(to)
		if err := os.MkdirAll(to, 0o777); err != nil {
			return 0, err
		}
	}
	present, _ := os.ReadDir(to)
	names := make(map[string]bool)
	for _, e := range wanted {
		source, target, below := filepath.Join(from, e.Name()), filepath.Join(to, e.Name()), 0
		info, err := e.Info()
		switch names[e.Name()] = true; {
		case err != nil:
			continue // it is gone
		case e.IsDir() && e.Name() != "node_modules":
			below, err = b.mirror(source, target)
		case info.Mode().IsRegular() && info.Size() <= maxCopied:
			err = copyFile(source, target, info)
		default:
			err = b.link(source, target)
		}
		if entries += 1 + below; err != nil {
			return 0, err
		}
	}
	for _, e := range present {
		if !names[e.Name()] {
			removeAll(filepath.Join(to, e.Name()))
		}
	}
	return entries, nil
}

// link leads to the original, or if that is a link itself, to where that leads.
func (b *bench) link(source, target string) error {
	if to, err := os.Readlink(source); err == nil && !filepath.IsAbs(to) {
		if _, inside := b.original(filepath.Join(filepath.Dir(source), to)); inside {
			source = to
		}
	}
	if to, err := os.Readlink(target); err == nil && to == source {
		return nil
	}
	removeAll(target)
	return os.Symlink(source, target)
}

func copyFile(source, target string, info fs.FileInfo) error {
	if old, err := os.Lstat(target); err == nil && old.Mode() == info.Mode() && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
		return nil
	}
	removeAll(target)
	from, err := os.Open(source)
	if err != nil {
		return nil // the tests could not read it either
	}
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(info.Mode()), to.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// removeAll also takes the folders that a test has locked. What is left is only litter.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
