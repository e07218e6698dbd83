package sandbox

// This file makes, resets and releases a box, and names its folders.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A Box confines one run at a time. It has its own scratch copies of the user's files.
type Box struct {
	sandbox *Sandbox
	dir     string // holds all of the box's folders

	confiner *confiner
	// pretendConfiner starts the programs of runs that pretend writes. Its filter stops reads too,
	// so that they can be sent to the overlay. It is nil until such a run needs it.
	pretendConfiner *confiner

	hookSocket    string          // the path of the Unix socket or the named pipe at which the hooks ask
	hookSocketDir *scratch.Folder // holds that socket if the box's own path is too long; otherwise nil
	hookListener  io.Closer

	sharedLinks []string // the hard links that [Box.ShareFile] has made

	// mu guards the fields below. It is held throughout each decision on a call of the program.
	mu      sync.Mutex
	files   *fileTree         // mirrors the whole file system, and has copies of the working folders
	cache   *fileTree         // mirrors the user's cache folder
	goCache *fileTree         // mirrors the go command's cache, and keeps what runs add to it
	aliases map[string]string // maps the real path of a folder to the path by which the user knows it
	run     runState
}

// A runState is what a box knows about its current run. [Box.Reset] discards it.
type runState struct {
	leaders []int          // the ids of the processes that were started for the run
	groups  []processGroup // the process groups that the run's processes have made
	// callers has the id of each thread whose system call the supervisor has seen.
	// It identifies a daemon of the run that has left the tree of processes.
	callers map[int]bool

	refusals        []permit.Refusal // in order, with repetitions
	droppedRefusals int              // how many further refusals did not fit in that list

	pretendsWrites bool     // [Box.PretendWrites] has been called
	overlay        *overlay // nil until the supervisor has pretended a write

	entrance []string // the reply to [protocol.Enter]: a working folder, and then environment variables
	network  networkState
}

// These are the folders in a box. Their names are short, because the path of a Unix socket has about 100 bytes.
const (
	tempDir    = "t"
	inputDir   = "i"
	sharedDir  = "s"
	filesDir   = "w"
	cacheDir   = "c"
	goCacheDir = "g"
	overlayDir = "o"
)

// newBox makes a box in the folder dir. The box has to be reset before its first run.
func newBox(s *Sandbox, dir string) (*Box, error) {
	b := &Box{sandbox: s, dir: dir, aliases: make(map[string]string)}
	if err := os.MkdirAll(b.telemetryDir(), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(b.telemetryDir(), "mode"), []byte("off"), 0o600); err != nil {
		return nil, err
	}
	var err error
	b.confiner, err = newConfiner(b, false)
	if err != nil {
		return nil, err
	}
	treesErr := b.createTrees()
	listenErr := b.listenForHooks()
	if err := errors.Join(treesErr, listenErr); err != nil {
		b.close()
		return nil, err
	}
	if s.root != "" {
		b.recordAlias(s.config.Root)
	}
	return b, nil
}

// createTrees sets up the box's scratch copies. The copy of the working folders stays empty until a run needs it.
func (b *Box) createTrees() (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.createWorkingTree(volumeRoot(b.dir))

	// A symbolic link is a safe placeholder only if the box sees each write to it. Otherwise the caches start empty.
	var userCache, goCache string
	if b.confiner.supervises() || virtualLinks {
		userCache, _ = os.UserCacheDir() // if the user has no cache folder, the box's starts empty
	}
	if b.confiner.supervises() {
		goCache = os.Getenv("GOCACHE")
		if goCache == "" && userCache != "" {
			goCache = filepath.Join(userCache, "go-build")
		}
	}
	b.cache, err = newPlaceholderTree(userCache, filepath.Join(b.dir, cacheDir), b.sandbox)
	if err != nil {
		return err
	}
	b.goCache, err = newPlaceholderTree(goCache, filepath.Join(b.dir, goCacheDir), b.sandbox)
	return err
}

// createWorkingTree sets b.files to an empty copy of the volume with the given top folder. The caller holds b.mu.
func (b *Box) createWorkingTree(volume string) {
	b.files = newFileTree(volume, filepath.Join(b.dir, filesDir), b.sandbox)
	b.files.copiesInspectedFiles = true
	if !b.confiner.supervises() {
		b.files.advanceLimit = unsupervisedAdvanceLimit
	}
}

// close stops all that serves the box. The sandbox removes the box's folder.
func (b *Box) close() {
	b.mu.Lock()
	b.killGroups()
	b.mu.Unlock()
	if b.hookListener != nil {
		_ = b.hookListener.Close()
	}
	if b.hookSocketDir != nil {
		b.hookSocketDir.Remove()
	}
	b.confiner.close()
	if b.pretendConfiner != nil {
		b.pretendConfiner.close()
	}
}

// Reset begins a new run, for a caller that keeps the box. It kills the process groups that the last run has
// made, and undoes that run's changes to the box's folders, except for [Box.SharedDir] and the go command's cache.
func (b *Box) Reset() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.killGroups()
	if b.run.overlay != nil {
		scratch.RemoveAll(b.run.overlay.copyDir)
	}
	b.run = runState{callers: make(map[int]bool), network: newNetworkState()}
	if !b.confiner.supervises() { // C code and children may have written anywhere
		b.files.markAllChanged()
		b.cache.markAllChanged()
	}
	clear(b.goCache.changed)
	for _, t := range b.trees() {
		t.copyErr = nil
	}
	filesErr := b.files.undoChanges()
	cacheErr := b.cache.undoChanges()
	tempErr := makeEmptyDir(b.TempDir())
	inputErr := makeEmptyDir(b.InputDir())
	if err := errors.Join(filesErr, cacheErr, tempErr, inputErr); err != nil {
		return fmt.Errorf("cannot restore the scratch copy: %w", err)
	}
	return nil
}

// makeEmptyDir makes dir an empty folder that only the user can use, whatever is at that path.
func makeEmptyDir(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil && info.Mode() == privateDirMode {
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			return nil
		}
	}
	discard(dir)
	return os.Mkdir(dir, 0o700)
}

// trees returns the scratch copies that the current run works in. The caller holds b.mu.
func (b *Box) trees() []*fileTree {
	if b.run.overlay != nil {
		return []*fileTree{b.files, b.cache, b.goCache, b.run.overlay.fileTree}
	}
	return []*fileTree{b.files, b.cache, b.goCache}
}

// CopyError returns an error if the box could not copy a file that the current run has needed, as on a full
// disk. The program's call has then failed, so a failure of the run says nothing about the program.
func (b *Box) CopyError() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.trees() {
		if t.copyErr != nil {
			return t.copyErr
		}
	}
	return nil
}

// Release gives the box back to its sandbox. The caller must have ended the program and the program's
// process group. Release kills any other process group that the run has made.
func (b *Box) Release() {
	b.mu.Lock()
	b.killGroups()
	b.mu.Unlock()
	for _, link := range b.sharedLinks {
		_ = os.Remove(link) // if this fails, the link is removed with the sandbox
	}
	b.sharedLinks = nil
	s := b.sandbox
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idleBoxes = append(s.idleBoxes, b)
}

// SharedDir returns the folder for the files through which the caller and the program talk. The program
// may open files there for writing, but may not remove or rename them. The folder is not emptied between runs.
func (b *Box) SharedDir() string { return filepath.Join(b.dir, sharedDir) }

// ShareFile lets the program write to a temporary file of the caller's, until the box is released.
// It returns the path that the program has to use, which is a hard link in [Box.SharedDir].
func (b *Box) ShareFile(path string) (string, error) {
	if runtime.GOOS == "windows" { // the hooks do not see the runtime open the file, and a link to an open file could not be removed
		return path, nil
	}
	link := filepath.Join(b.SharedDir(), fmt.Sprint("shared", len(b.sharedLinks)))
	if err := os.Link(path, link); err != nil {
		return "", fmt.Errorf("cannot share a file with the program: %w", err)
	}
	b.sharedLinks = append(b.sharedLinks, link)
	return link, nil
}

// InputDir returns a folder for files that the program is given, and may do anything with.
// It is empty at the start of each run.
func (b *Box) InputDir() string { return filepath.Join(b.dir, inputDir) }

// TempDir returns the program's temporary folder, which is empty at the start of each run.
func (b *Box) TempDir() string { return filepath.Join(b.dir, tempDir) }

// telemetryDir returns a folder in which Go's telemetry is turned off. Without it, a go command that the
// program starts would try to write its counters to the user's configuration folder, and be refused.
func (b *Box) telemetryDir() string { return filepath.Join(b.SharedDir(), "telemetry") }
