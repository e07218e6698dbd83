package explain

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// A runSlot holds what one run at a time needs: a box of the sandbox, and the files that the program writes to.
// Creating these takes longer than a run, so runs reuse them.
type runSlot struct {
	box        *sandbox.Box
	env        []string                  // the program's environment
	output     *os.File                  // receives stdout and stderr
	branchFile *mapped.File[branch.File] // where the agent records the branches that the program evaluates
	matches    *matchReader              // nil unless [Config.Match] is set
}

// openSlot creates a run slot. What it has acquired is released by [program.close], even after an error.
func (p *program) openSlot() (*runSlot, error) {
	box, err := p.boxes.Acquire()
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, box.Release)
	// With another GOTRACEBACK, the output of a crash could not be parsed.
	slot := &runSlot{box: box, env: append(os.Environ(), "GOTRACEBACK=single")}

	slot.output, err = child.CreateOutput(filepath.Join(box.SharedDir(), "output"))
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, func() { _ = slot.output.Close() })

	slot.branchFile, err = mapped.Create(func(contents *branch.File) { copy(contents.Magic[:], branch.FileMagic) })
	if err != nil {
		return nil, err
	}
	p.cleanups = append(p.cleanups, slot.branchFile.Close)
	if err := slot.shareFile(branch.FileVariable, slot.branchFile.Path); err != nil {
		return nil, err
	}

	if p.config.Match != nil {
		slot.matches, err = newMatchReader(p.config.Match, p.binary)
		if err != nil {
			return nil, err
		}
		p.cleanups = append(p.cleanups, slot.matches.file.Close)
		if err := slot.shareFile(agent.TraceVariable, slot.matches.file.Path); err != nil {
			return nil, err
		}
	}

	// The box copies the folder here, so that the copying is not timed with the first run.
	if _, err := box.CopyPath(p.dir()); err != nil {
		return nil, err
	}
	// A fuzz test reads its whole corpus, even to run one entry, so the copy leaves the corpus out.
	if entry := p.config.Input.fuzzEntry; entry != nil {
		if corpus := entry.corpusDir(p.binary.PackageDir); paths.IsDir(corpus) {
			return slot, box.OmitEntries(corpus)
		}
	}
	return slot, nil
}

// shareFile lets the program write to a file, and gives it the file's path in an environment variable.
func (slot *runSlot) shareFile(variable, path string) error {
	shared, err := slot.box.ShareFile(path)
	if err != nil {
		return err
	}
	slot.env = append(slot.env, variable+"="+shared)
	return nil
}

// reset removes the files, the output and the branches that the previous run has left.
func (slot *runSlot) reset() error {
	if err := slot.box.Reset(); err != nil {
		return err
	}
	slot.branchFile.Contents.Len = 0
	slot.branchFile.Contents.Latest = 0
	return child.ClearOutput(slot.output)
}
