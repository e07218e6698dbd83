package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A Box is where one run at a time takes place.
type Box struct {
	sandbox   *Sandbox
	dir       string
	kernel    *kernel
	pretender *kernel         // like kernel, but it stops reads too; nil until a run pretends
	socket    string          // where the hooks ask
	links     []string        // that Share has made
	socketDir *scratch.Folder // a folder of its own for the socket, if the path of the box is too long
	hooks     io.Closer       // stops answering them

	mu      sync.Mutex        // for the rest; it is held while a call of the program is judged
	files   *tree             // mirrors the whole file system, and has copies of the working folders
	cache   *tree             // mirrors the user's cache folder
	goCache *tree             // mirrors the go command's cache, and keeps what runs add to it
	aliases map[string]string // the names by which the user knows some folders, by their real paths
	run     run
}

// A run is all that a box forgets when it is acquired again.
type run struct {
	leaders  []int        // the processes that were started for it
	groups   []group      // that its processes have made
	seen     map[int]bool // the threads whose calls it has judged, which include daemons that have left their family
	refusals []permit.Refusal
	dropped  int // how many more refusals there have been
	pretend  bool
	overlay  *overlay // nil until a write has been pretended
	entrance []string // the answer to [agent.Entrance]
	network  networkState
}

// The folders in a box. Their names are short, because the path of a socket has about 100 bytes.
const (
	tempDir    = "t"
	inputDir   = "i"
	sharedDir  = "s"
	filesDir   = "w"
	cacheDir   = "c"
	goCacheDir = "g"
	overlayDir = "o"
)

func newBox(s *Sandbox, dir string) (_ *Box, err error) {
	b := &Box{sandbox: s, dir: dir, aliases: make(map[string]string)}
	if err := os.MkdirAll(b.telemetryDir(), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(b.telemetryDir(), "mode"), []byte("off"), 0o600); err != nil {
		return nil, err
	}
	b.kernel, err = newKernel(b, false)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(b.plantTrees(), b.listen()); err != nil {
		b.close()
		return nil, err
	}
	if s.root != "" {
		b.noteAlias(s.config.Root)
	}
	return b, nil
}

func (b *Box) plantTrees() (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files = newTree("/", filepath.Join(b.dir, filesDir), b.sandbox)
	b.files.revealsFiles = true
	userCache, goCache := "", ""
	// A link can stand for a file only if the box sees each write to it.
	if b.kernel.supervises() {
		userCache, _ = os.UserCacheDir() // without one, the caches start empty
		goCache = os.Getenv("GOCACHE")
		if goCache == "" && userCache != "" {
			goCache = filepath.Join(userCache, "go-build")
		}
	} else {
		b.files.limit = unsupervisedLimit
	}
	if b.cache, err = newCacheTree(userCache, filepath.Join(b.dir, cacheDir), b.sandbox); err != nil {
		return err
	}
	b.goCache, err = newCacheTree(goCache, filepath.Join(b.dir, goCacheDir), b.sandbox)
	return err
}

func (b *Box) close() {
	b.mu.Lock()
	b.endGroups()
	b.mu.Unlock()
	if b.hooks != nil {
		_ = b.hooks.Close()
	}
	if b.socketDir != nil {
		b.socketDir.Remove()
	}
	b.kernel.close()
	if b.pretender != nil {
		b.pretender.close()
	}
}

// Reset ends the groups that the last run has made and removes all its traces, for a caller that keeps the box for another.
func (b *Box) Reset() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.endGroups()
	if b.run.overlay != nil {
		scratch.RemoveAll(b.run.overlay.copy)
	}
	b.run = run{seen: make(map[int]bool), network: newNetworkState()}
	if !b.kernel.supervises() { // C code and children may have written anywhere
		b.files.noteChange(b.files.copy)
		b.cache.noteChange(b.cache.copy)
	}
	clear(b.goCache.changed)
	for _, t := range b.trees() {
		t.failure = nil
	}
	if err := errors.Join(b.files.undo(), b.cache.undo(), empty(b.TempDir()), empty(b.InputDir())); err != nil {
		return fmt.Errorf("cannot restore the scratch copy: %w", err)
	}
	return nil
}

// trees returns the scratch copies that this run works in. The lock is held.
func (b *Box) trees() []*tree {
	if b.run.overlay != nil {
		return []*tree{b.files, b.cache, b.goCache, b.run.overlay.tree}
	}
	return []*tree{b.files, b.cache, b.goCache}
}

// CopyError returns an error if the box could not copy a file that this run has needed, as on a full disk.
// The program's call has then failed, so a failure of the run says nothing about the program.
func (b *Box) CopyError() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.trees() {
		if t.failure != nil {
			return t.failure
		}
	}
	return nil
}

// empty makes dir an empty folder.
func empty(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil && info.Mode() == os.ModeDir|0o700 {
		if left, err := os.ReadDir(dir); err == nil && len(left) == 0 {
			return nil
		}
	}
	scratch.RemoveAll(dir)
	return os.Mkdir(dir, 0o700)
}

// Release gives the box back. The caller must have ended the program and its group. Any other group of the run ends here.
func (b *Box) Release() {
	b.mu.Lock()
	b.endGroups()
	b.mu.Unlock()
	for _, link := range b.links {
		_ = os.Remove(link) // it goes with the sandbox at the latest
	}
	b.links = nil
	s := b.sandbox
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, b)
}

// SharedDir returns the folder for the files through which the caller and the program talk. It is not emptied between runs.
func (b *Box) SharedDir() string { return filepath.Join(b.dir, sharedDir) }

// ShareFile lets the program open a temporary file of the caller's for writing, until the box is released. It returns the path for that.
func (b *Box) ShareFile(path string) (string, error) {
	link := filepath.Join(b.SharedDir(), fmt.Sprint("shared", len(b.links)))
	if err := os.Link(path, link); err != nil {
		return "", fmt.Errorf("cannot share a file with the program: %w", err)
	}
	b.links = append(b.links, link)
	return link, nil
}

// InputDir returns a folder for files that the program is given, and may do anything with. It is empty at the start of each run.
func (b *Box) InputDir() string { return filepath.Join(b.dir, inputDir) }

// TempDir returns the program's TMPDIR, which is empty at the start of each run.
func (b *Box) TempDir() string { return filepath.Join(b.dir, tempDir) }

// telemetryDir keeps a go command that the program starts from counting in the user's configuration folder.
func (b *Box) telemetryDir() string { return filepath.Join(b.SharedDir(), "telemetry") }

// Start starts a command in the box. Its Dir is a folder of the user's, and becomes the copy of that folder.
func (b *Box) Start(cmd *exec.Cmd) error {
	dir, env, err := b.prepare(cmd.Dir)
	if err != nil {
		return err
	}
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	k, err := b.kernelForRun()
	if err != nil {
		return err
	}
	if k.supervises() {
		cmd.Env = append(cmd.Env, agent.SupervisedVariable+"=1")
	}
	if err := k.start(cmd); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.noteLeader(cmd.Process.Pid)
	return nil
}

// kernelForRun returns the kernel that starts the programs of this run. Only a run that pretends pays for having its reads stopped.
func (b *Box) kernelForRun() (_ *kernel, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.run.pretend || !b.kernel.supervises() {
		return b.kernel, nil
	}
	if b.pretender == nil {
		b.pretender, err = newKernel(b, true)
	}
	return b.pretender, err
}

// PrepareForDebugger prepares the box for a program that a debugger in this process starts, and returns the variables that the
// program has to inherit. It enters the box by itself before any of its own code runs, in the copy of dir.
func (b *Box) PrepareForDebugger(dir string) ([]string, error) {
	dir, env, err := b.prepare(dir)
	if err != nil {
		return nil, err
	}
	ruleset, err := b.kernel.inheritableRuleset()
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.entrance = append([]string{dir}, env...)
	return []string{agent.SandboxVariable + "=" + b.socket, agent.SupervisedVariable + "=", agent.EnterVariable + "=" + cmp.Or(ruleset, "-")}, nil
}

// prepare returns the working folder and the environment variables of a program that would otherwise run in dir.
func (b *Box) prepare(dir string) (_ string, env []string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dir, err = b.include(dir)
	if err != nil {
		return "", nil, err
	}
	env = []string{
		agent.SandboxVariable + "=" + b.socket, agent.SupervisedVariable + "=", agent.EnterVariable + "=",
		"PWD=" + dir, "TMPDIR=" + b.TempDir(), "GOTMPDIR=" + b.TempDir(),
		"XDG_CACHE_HOME=" + b.cache.copy, "GOCACHE=" + b.goCache.copy, "TEST_TELEMETRY_DIR=" + b.telemetryDir(),
	}
	if !b.run.network.likeBaseline { // a proxy would connect to any host for the program
		for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
			env = append(env, name+"=", strings.ToLower(name)+"=")
		}
	}
	return dir, env, nil
}
