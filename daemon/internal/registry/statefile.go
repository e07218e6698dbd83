package registry

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// stateFileVersion is the version of the state file's format. Clients read files of any
// version, so later versions may only add fields.
const stateFileVersion = 1

// A stateFile describes one daemon. It is stored as BASE.json, where BASE is random,
// and the daemon's lock file is BASE.lock.
type stateFile struct {
	Version int `json:"version"`
	api.Endpoint
	Roots []string `json:"roots"` // the folders of the modules and workspaces to which the daemon belongs
}

func (s stateFile) hasRoot(root string) bool { return slices.Contains(s.Roots, root) }

// create takes a new lock in dir, and writes the state file beside it. The returned function
// removes both files. The caller must have the registry locked.
func (s stateFile) create(dir string) (remove func(), _ error) {
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	base := filepath.Join(dir, rand.Text())
	daemonLock := flock.New(base + ".lock")
	remove = func() { removeFiles(base, daemonLock) }
	if err := daemonLock.Lock(); err != nil {
		remove()
		return nil, err
	}
	if err := os.WriteFile(base+".json", data, 0o600); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

// removeFiles removes a state file, and then releases and removes its lock file.
func removeFiles(base string, daemonLock *flock.Flock) {
	_ = os.Remove(base + ".json")
	_ = daemonLock.Close()
	_ = os.Remove(base + ".lock")
}

// stateFolder is the name of the folders that hold state files.
const stateFolder = "run"

// withRegistryLocked removes stale state files, and then calls use with the registry's folder
// and the state of each running daemon. No daemon can be added until use returns.
func withRegistryLocked(use func(dir string, running []stateFile) error) error {
	dir, err := createFolder(stateFolder)
	if err != nil {
		return err
	}
	// A container's first process may have had no HOME, while a command that enters the container has one.
	var elsewhere []stateFile
	for _, other := range fallbackFolders(stateFolder) {
		if other != dir {
			_ = withFolderLocked(other, func(running []stateFile) error { // Mostly there is no such folder.
				elsewhere = append(elsewhere, running...)
				return nil
			})
		}
	}
	return withFolderLocked(dir, func(running []stateFile) error { return use(dir, append(running, elsewhere...)) })
}

// withFolderLocked is like withRegistryLocked, for the state files in one folder.
func withFolderLocked(dir string, use func(running []stateFile) error) error {
	registryLock := flock.New(filepath.Join(dir, "lock"))
	if err := registryLock.Lock(); err != nil {
		return err
	}
	defer registryLock.Close()
	running, readErr := readRunning(dir)
	useErr := use(running)
	return cmp.Or(readErr, useErr)
}

// readRunning returns the state files in dir whose daemons are running, and removes the
// stale files. It skips any state file that it cannot read or decode.
func readRunning(dir string) ([]stateFile, error) {
	files, listErr := os.ReadDir(dir)
	var running []stateFile
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		base, ok := strings.CutSuffix(path, ".json")
		if !ok {
			continue
		}
		daemonLock := flock.New(base + ".lock")
		stale, _ := daemonLock.TryLock()
		if stale {
			removeFiles(base, daemonLock)
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		var state stateFile
		if err := json.Unmarshal(data, &state); err != nil {
			continue
		}
		running = append(running, state)
	}
	return running, listErr
}
